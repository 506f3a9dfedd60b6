"""Users' text full of markup shows as typed on every page and in the report, and fetches nothing."""

import pandas as pd
from playwright.sync_api import expect

MARKUP = "<b>zq</b> **zq** $zq$ &amp; :smile: '\";--"
PLANTED = "<img src=/planted onerror=planted=1> ![zq](/planted) [zq](/planted) </script> {{7*7}} %{y}"
TARGET, EVENT, POST = (f"{name} {MARKUP}" for name in "TEP")

# Markup that became an element or an emoji, was escaped twice, or ran.
FAULTS = r"""() => {
    const text = document.body.innerText.replaceAll("\u2060", "");
    const all = selector => [...document.querySelectorAll(selector)], html = node => node.outerHTML;
    return [
        ...all("b, strong, em, a, tspan").filter(node => node.textContent == "zq").map(html),
        ...all(".katex, [src*=planted], [href*=planted]").map(html),
        ...(text.match(/.{0,20}(\b[TEPAG] (zq|&lt;|\\<)|zq\$ (& |&amp;amp;)|😄).{0,20}/gu) ?? []),
        ...(window.planted ? ["a script ran"] : []),
    ];
}"""


def fill(workspace):
    words = {"favor": "glad to help", "against": "never again"}
    rows = [
        {
            "author": f"A {MARKUP}{n % 30}",
            "created_at": f"2020-04-{n % 20 + 1:02}",
            "text": f"{POST} {PLANTED} {words[stance]} {n}",
            "stance": stance if n < 100 else None,
            f"G {MARKUP}": f"G {MARKUP}{n % 2}",
        }
        for n, stance in enumerate(list(words) * 80)
    ]
    posts = pd.DataFrame(rows)
    posts.attrs["name"] = f"{POST}.csv"
    workspace.import_posts(posts, target=TARGET)
    workspace.edit_target(TARGET, description=f"{TARGET} {PLANTED}", guidelines=f"{TARGET} {PLANTED}")
    workspace.import_edges(
        pd.DataFrame({"source": posts["author"], "target": posts["author"].shift(2).bfill()})
    )
    workspace.import_events(
        pd.DataFrame({"date": ["2020-04-08", "2020-04-14"], "title": [EVENT, f"{EVENT} {PLANTED}"]})
    )
    workspace.services.predictions.train_and_predict(TARGET, recipe="lexical")
    workspace.experiment(shots=20, seeds=1, recipes=["lexical", "majority"])


def faults(page):
    """What is wrong in the page, in its frames, and in the tooltips of its first chart."""
    found = [fault for frame in page.frames for fault in frame.evaluate(FAULTS)]
    for mark in page.locator(".js-plotly-plot .point, .js-plotly-plot .annotation").all()[-4:]:
        if box := mark.bounding_box():
            page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2, steps=2)
            page.wait_for_timeout(100)
            found += page.evaluate(FAULTS)
    return found


def test_markup_shows_as_typed_everywhere(workspace, app, tmp_path):
    fill(workspace)
    page, found, fetched = app.page, {}, []
    page.set_viewport_size({"width": 1600, "height": 2000})
    page.on("request", lambda request: fetched.append(request.url))
    shown = {"": EVENT, "data": None, "label": POST, "models": None, "experiments": None, "network": None}
    for name, typed in shown.items():
        app.open(name)
        if typed:
            expect(page.get_by_text(typed.partition(" :")[0]).first).to_be_attached()
        found[name] = faults(page)
        for tab in page.get_by_role("tab").all_inner_texts()[1:]:
            page.get_by_role("tab", name=tab, exact=True).click()
            found[f"{name}: {tab}"] = faults(app.settle())
    expect(page.get_by_role("combobox", name="Target")).to_have_value(TARGET)

    page.goto(workspace.report(TARGET, tmp_path / "report.html").as_uri())
    expect(page.get_by_text(TARGET).first).to_be_visible()
    found["report"] = faults(page)
    assert {place: wrong for place, wrong in found.items() if wrong} == {}
    assert [url for url in fetched if url.endswith("/planted")] == []


def test_the_check_notices_rendered_markup(browser):
    with browser.new_page() as page:
        page.set_content(f"<p>{TARGET}</p>")
        assert len(faults(page)) == 2
