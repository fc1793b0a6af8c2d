// Copies a snapshot to the clipboard, or shows it in a panel where the browser refuses.
// It sets no HTML and no style attribute, so it works under Trusted Types and a strict CSP.
(async (snapshot) => {
  const NOTICE_MS = 2500;
  // The panel lives in a closed shadow root: the page's styles and a later capture don't see into it.
  const host = document.createElement("div");
  const root = host.attachShadow({ mode: "closed" });
  const add = (parent, tag, css, text = "") => {
    const element = parent.appendChild(document.createElement(tag));
    element.style.cssText = css;
    element.textContent = text;
    return element;
  };
  const panel = add(
    root,
    "dialog",
    "all:initial;position:fixed;top:16px;right:16px;z-index:2147483647;max-width:360px;padding:16px;" +
      "border-radius:8px;background:#17331f;color:#fff;font:15px/1.4 system-ui,sans-serif",
  );
  panel.addEventListener("close", () => host.remove());
  document.documentElement.append(host);

  const offerToCopy = () => {
    add(panel, "div", "", "Copy this, then paste it into Mantis.");
    const field = add(panel, "textarea", "display:block;width:320px;height:120px;margin:8px 0");
    field.readOnly = true;
    field.value = snapshot;
    field.setAttribute("aria-label", "Snapshot of this page");
    add(panel, "button", "font:inherit", "Close").addEventListener("click", () => panel.close());
    panel.showModal();
    field.focus();
    field.select();
  };

  try {
    await navigator.clipboard.writeText(snapshot);
  } catch {
    offerToCopy();
    return;
  }
  panel.textContent = "Copied. Paste it into Mantis.";
  setTimeout(() => host.remove(), NOTICE_MS);
});
