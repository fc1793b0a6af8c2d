"""Which rule converts which element."""

from mantis_core.structure import (
    callouts,
    code,
    embeds,
    formulas,
    inline,
    lists,
    office,
    pictures,
    prose,
    tables,
    tasks,
)
from mantis_core.structure.builder import Handler, Rules
from mantis_core.structure.footnotes import sidenote
from mantis_core.structure.typed_code import typed_code


def _each(names: str, handler: Handler) -> dict[str, Handler]:
    return dict.fromkeys(names.split(), handler)


RULES = Rules(
    by_class={
        **_each("mw-editsection mw-cite-backlink viewcode-link toolbar_item msocomanchor msocomoff", inline.decoration),
        **_each("bbCodeBlock-expandLink bbCodeBlock-shrinkLink quoteExpand snippet-ctas", inline.decoration),
        **_each("messageText postcontent", prose.post_body),
        **_each("copy-button copy-btn copybtn copybutton copyButton", inline.decoration),
        **_each("material-icons material-icons-outlined material-icons-round", inline.decoration),
        **_each("material-symbols-outlined material-symbols-rounded", inline.decoration),
        **_each("cm-gutters CodeMirror-gutters CodeMirror-measure ace_gutter margin-view-overlays", inline.scaffolding),
        **_each("crayon-toolbar urvanov-syntax-highlighter-toolbar react-line-numbers", inline.scaffolding),
        **_each("enlighter-toolbar enlighter-raw enlighter-origin line-numbers-rows pre-numbering", inline.scaffolding),
        **_each("math arithmatex math-inline math-block math-display math-container math-tex", formulas.tex_source),
        **_each("js-inline-math js-display-math ql-formula katex-eq wp-katex-eq", formulas.tex_source),
        **_each("notion-bulleted_list-block notion-numbered_list-block notion-to_do-block", lists.block_item),
        **_each("checkbox-on checkbox-off", tasks.checkbox),
        **dict.fromkeys(code.EDITOR_CLASSES, code.code_block),
        **dict.fromkeys(callouts.KIND_CLASSES, callouts.callout_by_kind),
        **dict.fromkeys(callouts.BOX_CLASSES, callouts.callout),
        **_each("sidenote marginnote", sidenote),
        **_each("num den", inline.fraction_part),
        "avatar": inline.initials,
        "classifier": prose.classifier,
        **_each("inline-task-list tox-checklist", tasks.task_list),
        "MsoListParagraph": office.paragraph,
        "fragment": code.boxed_lines,
        "view-lines": code.placed_lines,
        "ql-code-block": code.sibling_lines,
        "c-mrkdwn__br": prose.paragraph_break,
    },
    by_attribute={
        **dict.fromkeys(formulas.TEX_ATTRIBUTES, formulas.tex_source),
        "data-stringify-type": prose.stated_break,
        "data-checked": tasks.task_list,
        "data-panel-type": callouts.callout,
        "data-task-local-id": lists.block_item,
        "data-ds--code--code-block": code.code_block,
    },
    by_role={
        **_each("table grid treegrid", tables.table),
        "heading": prose.heading,
        "note": callouts.callout_by_kind,
        "list": lists.aria_list,
        "listitem": lists.item,
        "checkbox": tasks.checkbox,
    },
    by_tag={
        **_each("h1 h2 h3 h4 h5 h6", prose.heading),
        **_each("ul ol menu dir", lists.list_),
        **_each("pre xmp listing plaintext", code.code_block),
        **_each("dt summary", prose.term),
        **_each("video audio", embeds.player),
        **_each("img amp-img", pictures.image),
        "li": lists.item,
        "p": office.paragraph,
        "blockquote": prose.quote,
        "figure": prose.figure,
        "hr": prose.rule,
        "table": tables.table,
        "code": code.code_element,
        "a": inline.link,
        "aside": callouts.aside,
        "br": inline.line_break,
        "cite": inline.attribution,
        "q": inline.quotation,
        "ruby": inline.ruby,
        "button": inline.button,
        "input": tasks.checkbox,
        "iframe": embeds.frame,
        "xml": inline.scaffolding,
    },
    by_font=typed_code,
)
