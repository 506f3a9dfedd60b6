"""Looking at a page as its reader does: is anything cut off, or on top of something else?"""

# Text that runs out of its box or the window, or lies on other text. Charts' own labels count too.
_FLAWS = r"""() => {
    const main = document.querySelector('[data-testid="stMain"]') ?? document.body, flaws = [], boxes = [];
    const walker = document.createTreeWalker(main, NodeFilter.SHOW_TEXT), range = document.createRange();
    const unseen = "canvas, style, script, textarea, .modebar, [data-testid=stElementToolbar], .hoverlayer";
    while (walker.nextNode()) {
        const node = walker.currentNode, parent = node.parentElement, text = node.data.trim().slice(0, 40);
        const shown = parent.checkVisibility({opacityProperty: true, visibilityProperty: true});
        if (!text || !shown || parent.closest(unseen) || parent.getBoundingClientRect().width <= 1) continue;
        range.selectNodeContents(node);
        lines: for (const box of range.getClientRects()) {
            for (let outer = parent; outer && outer != document.body; outer = outer.parentElement) {
                const style = getComputedStyle(outer), frame = outer.getBoundingClientRect();
                if (style.overflowX == "visible" || frame.width <= 1) continue;
                const above = box.top < frame.top - 3 || box.bottom > frame.bottom + 3;
                if (box.left < frame.left - 2 || box.right > frame.right + 2) flaws.push(`cut off: ${text}`);
                if (above && outer.tagName == "svg") flaws.push(`cut off: ${text}`);
                if (above && outer != main) continue lines;  // scrolled out of its box
            }
            boxes.push({box, text, node});
        }
    }
    const shared = (a, b, low, high) => Math.min(a[high], b[high]) - Math.max(a[low], b[low]);
    boxes.forEach((a, n) => boxes.slice(0, n).forEach(b => {
        const across = shared(a.box, b.box, "left", "right"), down = shared(a.box, b.box, "top", "bottom");
        if (a.node != b.node && across > 3 && down > 5) flaws.push(`overlap: ${a.text} | ${b.text}`);
    }));
    return [...new Set(flaws)];
}"""


def flaws(page):
    return page.evaluate(_FLAWS)
