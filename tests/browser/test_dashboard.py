"""The experiment dashboard in real JupyterLab."""

from playwright.sync_api import expect

from tools.jupyterlab import Tab

PATIENT = {"timeout": 90_000}
CELLS = (
    "import timesim\ndash = timesim.dashboard()\ndash",
    "game = timesim.new('khronos', seed=1)\ngame",
)


def width(dashboard):
    line = dashboard.locator(".ts-interval line").first
    return line.evaluate("line => line.x2.baseVal.value - line.x1.baseVal.value")


def test_an_experiment_by_clicking(lab, notebook):
    tab = notebook(*CELLS)
    dashboard = tab.page.locator(".ts-dashboard")
    run, stop = (dashboard.get_by_role("button", name=name) for name in ("Run", "Stop"))
    status, alert = (dashboard.locator(f".ts-live [role={role}]") for role in ("status", "alert"))
    dashboard.get_by_label("Game", exact=True).select_option(label="Trekking Through History")
    expect(dashboard.get_by_label("Rule", exact=True)).to_have_value("Starting crystals")
    players, bots = (dashboard.get_by_label(name, exact=True) for name in ("Players", "Bots"))
    players.focus()
    tab.page.keyboard.press("ArrowDown")
    expect(players).to_have_value("3")
    bots.focus()
    tab.page.keyboard.type("Ex")  # to a notebook, "x" cuts the cell
    expect(bots).to_have_value("Expert")
    tab.page.keyboard.press("Tab")
    tab.page.keyboard.press("ArrowUp")
    expect(dashboard.get_by_label("Deals")).to_have_value("1001")
    audit = dashboard.get_by_role("button", name="Audit")
    audit.focus()
    tab.page.keyboard.type("ddam")
    expect(audit).to_be_focused()
    expect(tab.page.locator(".jp-Cell")).to_have_count(len(CELLS))
    bots.select_option(label="Greedy")
    dashboard.get_by_label("Rule", exact=True).select_option(label="Points for punctuality")
    expect(dashboard).to_contain_text("Points for landing exactly on the day's end.")
    expect(dashboard.get_by_label("Values")).to_have_value("3, 2, 4")

    dashboard.get_by_label("Values").fill("3, <b>")
    run.click()
    expect(alert).to_contain_text("'<b>'")
    assert not tab.python("dash.running")

    dashboard.get_by_label("Values").fill("3, 0")
    dashboard.get_by_label("Deals").fill("100000")
    dashboard.get_by_label("Show").select_option(label="Win rate of each seat")
    run.dblclick()
    expect(dashboard.locator(".ts-interval")).to_have_count(6, **PATIENT)
    expect(alert).to_be_empty()
    first, seen = width(dashboard), status.inner_text()
    expect(status).not_to_have_text(seen, **PATIENT)
    assert width(dashboard) < first

    tab.board().get_by_role("button", name="End turn").click()
    expect(tab.board().get_by_role("button", name="Undo")).to_be_enabled()
    assert tab.python("[game.moves, dash.running]") == [["end"], True]

    stop.click()
    expect(status).to_contain_text("Stopped after")
    games = tab.python("dash.study.provenance['games']")
    expect(status).to_have_text(f"Stopped after {games:,} deals.")
    expect(run).to_be_enabled()
    rate = tab.python("dash.study.table.loc[(0, 'win_rate_p3'), 'estimate']")
    expect(dashboard.locator(".ts-interval").last).to_contain_text(f"{rate:.1%}")
    expect(dashboard.locator("pre")).to_contain_text(f"players=3, games={games}")
    assert dashboard.locator("pre").text_content() == tab.python("dash.code")

    dashboard.get_by_label("Show").select_option(label="Punctuality points")
    expect(dashboard.locator(".ts-interval")).to_have_count(2)
    expect(dashboard.locator(".ts-finding strong").first).to_contain_text(
        "Raising “Points for punctuality” from 0 to 3 raises punctuality points from 0 to"
    )

    dashboard.get_by_role("button", name="Save report").click()
    expect(dashboard.locator(".ts-saved")).to_contain_text("trekking-report.html", **PATIENT)
    with tab.page.expect_download() as download:
        dashboard.get_by_role("link", name="Download").click()
    assert download.value.path().read_bytes() == (lab.folder / "trekking-report.html").read_bytes()

    phone = Tab(lab.browser, 390, 800)
    phone.page.goto((lab.folder / "trekking-report.html").as_uri())
    # A chart is shown at about the size that it was drawn for, and nothing scrolls sideways.
    sizes = "img => [img.naturalWidth, img.clientWidth, document.documentElement.scrollWidth]"
    assert phone.page.locator("img").first.evaluate(sizes) == [760, 358, 390]
    phone.page.close()

    dashboard.get_by_role("button", name="Biggest comeback").press("Enter")
    expect(dashboard.locator(".timesim")).to_be_visible()
    title = tab.python("dash.opened.title")
    number, variant = title.split()[1], f"punctuality={title[-2]}"
    comebacks = "{k: r.per_game()['comeback'] for k, r in dash.study.results.items()}"
    assert tab.python(f"int({comebacks}[{variant!r}][{number}])") == tab.python(
        f"int(max(map(max, {comebacks}.values())))"
    )
    scores = tab.python(f"dash.study.results[{variant!r}].scores[{number}].tolist()")
    assert tab.python("dash.opened.snapshot()['score']") == scores

    point = dashboard.locator(".ts-record").nth(1)
    point.click(force=True)
    expect(dashboard.locator(".ts-opened")).not_to_have_text(title)
    expect(dashboard.locator(".timesim")).to_have_count(1)

    dashboard.get_by_label("Compare").select_option(label="house rules")
    dashboard.get_by_role("checkbox", name="Nobody takes from the deck").press("Space")
    dashboard.get_by_label("Deals").fill("60")
    dashboard.get_by_label("Show").select_option(label="What changes most")
    run.click()
    expect(status).to_have_text("Finished 60 deals.", **PATIENT)
    expect(dashboard.locator(".ts-variant").last).to_have_text("Nobody takes from the deck")
    expect(dashboard.locator(".timesim")).to_have_count(0)
    expect(dashboard.get_by_role("link", name="Download")).to_be_hidden()

    label = dashboard.locator(".ts-variant").first
    ink = label.evaluate("text => getComputedStyle(text).fill")
    tab.command("apputils:change-theme", theme="JupyterLab Dark")
    try:
        expect(label).not_to_have_css("fill", ink)
        expect(run).to_have_css("color", "rgb(255, 255, 255)")
    finally:
        tab.command("apputils:change-theme", theme="JupyterLab Light")
        expect(label).to_have_css("fill", ink)

    audit.click()
    expect(status).to_contain_text("Auditing “All ticked house rules together”")
    expect(label).to_have_count(0)
    stop.click()
    expect(status).to_have_text("The audit was stopped.")
    tab.python("dash.audit(checks=['seats'], effort=0.02, days=1)")
    expect(dashboard.locator(".ts-audit img")).to_be_visible(**PATIENT)
    dashboard.locator(".ts-audit button").click()
    expect(dashboard.locator(".timesim")).to_be_visible()


def test_a_fault_of_an_audit_has_a_button_that_looks_for_its_fix(notebook):
    audit = "dash.audit(checks=['seats'], effort=0.02, days=1, start_points=[0, 12])"
    tab = notebook(f"import timesim\ndash = timesim.dashboard('trekking')\n{audit}\ndash")
    dashboard = tab.page.locator(".ts-dashboard")
    button = dashboard.get_by_role("button", name="Find a fix: The second player has an edge.")
    button.focus(**PATIENT)
    tab.page.keyboard.press("Enter")
    expect(dashboard).to_contain_text("To mend: the second player has an edge.", **PATIENT)
    expect(dashboard.locator("pre")).to_contain_text("subject='p2'")
    dashboard.get_by_role("button", name="Stop").click()
    expect(dashboard.locator(".ts-live [role=status]")).to_have_text("The search was stopped.")
