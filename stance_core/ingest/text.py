"""A post's text without the markup and notices that platforms put in its place."""

import html
import re
from html.entities import html5

ENTITY = r"&(?:#[0-9]{1,7}|#[xX][0-9a-fA-F]{1,6}|[A-Za-z][A-Za-z0-9]{1,30});"
# What Reddit and X leave in the place of a post that is gone. Matches a whole text, in any letter case.
NOTICE = (
    r"\s*(?:RT @\w+: )?(?:"
    r"\[ ?(?:deleted|removed|unavailable)(?: by [\w ]{1,30}| by Reddit .{1,300})? ?\]"
    r"|(?:@\w+['’]s account|this (?:tweet|post)(?: from @\w+)?) (?:has been withheld|"
    r"is temporarily unavailable because it violates) .*"
    r"|this (?:tweet|post) (?:is unavailable|was deleted by the (?:tweet|post) author|"
    r"is from a suspended account|is from an account that no longer exists)\.?(?: learn more\.?)?"
    r")\s*"
)

_ENTITY = re.compile(ENTITY)
_PARAGRAPH_END, _LINE_END = (
    re.compile(r"</(?:p|blockquote|pre|ul|ol|h\d)>\s*"),
    re.compile(r"<br\b[^<>]*>|</li>"),
)
_TAG = re.compile(r"</?[A-Za-z][^<>]*>")
_PLATFORM_TAG = re.compile(r"</?(?:p|br|a|span)\b[^<>]*>")


def plain_text(text: str) -> str:
    """For a text from an unknown source. One that holds tags which its author typed was never escaped."""
    if text.startswith("<p>") and text.endswith("</p>"):
        return html_to_text(text)
    if not _TAG.search(text):
        return decode_entities(text)
    return text if _TAG.search(_PLATFORM_TAG.sub("", text)) else html_to_text(text)


def decode_entities(text: str) -> str:
    """Only whole entities are decoded: `html.unescape` alone would also change the `&copy=1` of a link."""

    def decode(found: re.Match[str]) -> str:
        return html.unescape(found[0]) if found[0][1] == "#" else html5.get(found[0][1:], found[0])

    return _ENTITY.sub(decode, text)


def html_to_text(markup: str) -> str:
    """For HTML that a server has cleaned, in which every `<` opens a tag."""
    lines = _LINE_END.sub("\n", _PARAGRAPH_END.sub("\n\n", markup))
    return decode_entities(_TAG.sub("", lines)).strip()
