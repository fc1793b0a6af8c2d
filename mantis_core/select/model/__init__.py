"""The learned block scorer. Importing it imports numpy."""
