use serde_json::Value;

use super::{LABEL, MESSAGE, WRITTEN, program};
use crate::fixture::{Fixture, Run, items, test};

/// Lets a script look at the page, and leaves what it returns, or throws, as the whole body.
const PROBE: &str = "
const all = selector => [...document.querySelectorAll(selector)];
const texts = selector => all(selector).map(node => node.textContent);
const open = hash => { location.hash = hash; onhashchange(); return all('img, main script').length; };
const click = node => node.dispatchEvent(new Event('click'));
let answer;
try { answer = probe(); } catch (error) { answer = error.stack; }
document.body.textContent = JSON.stringify(answer).replace(/[<>&]/g, c => '\\\\u00' + c.charCodeAt(0).toString(16));";

/// What the body of a function returns when a browser runs it on this page.
fn in_browser(page: &str, body: &str) -> Option<Value> {
    let mut chromium = program("chromium")?;
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("page.html");
    let script = format!("<script>{{ const probe = () => {{ {body} }}; {PROBE} }}</script></body>");
    std::fs::write(&path, page.replace("</body>", &script)).unwrap();
    let flags = "--headless --disable-gpu --disable-quic --no-first-run --disable-sync \
                 --disable-background-networking --disable-component-update --dump-dom";
    chromium.args(flags.split(' '));
    #[cfg(unix)]
    chromium.args(nix::unistd::geteuid().is_root().then_some("--no-sandbox"));
    chromium.arg(format!("--user-data-dir={}", folder.path().display()));
    let run = Run::of(chromium.arg(path));
    let (_, body) = run.exits(0).stdout.rsplit_once("<body>").unwrap();
    let answer: Value = serde_json::from_str(body.split_once("</body>").unwrap().0).unwrap();
    assert!(answer.is_object(), "{answer}");
    Some(answer)
}

fn look(body: &str) -> Option<Value> {
    in_browser(&WRITTEN.fixture.read("new/report.html"), body)
}

#[test]
fn the_page_needs_no_other_file_and_no_text_can_end_its_script() {
    let page = WRITTEN.fixture.read("new/report.html");
    assert_eq!(page.matches("</script").count(), 2);
    assert!(
        page.contains("default-src 'none'") && !page.contains("<img") && !page.contains("<link")
    );
}

#[test]
fn faults_come_first_and_users_text_stays_text_in_every_view() {
    let Some(seen) = look(
        "const first = texts('section.fault:first-child h2'), messages = texts('.fault pre');
         const strays = ['', 'test/0', 'test/1', 'test/2', 'test/3', 'file/0'].map(open);
         open('test/1');
         return { first, messages, strays, cells: texts('.cases td') };",
    ) else {
        return;
    };
    assert!(
        seen["first"][0]
            .as_str()
            .unwrap()
            .starts_with("exits crashes at tests/all.rs:14")
    );
    let messages = seen["messages"].as_array().unwrap();
    assert!(
        messages
            .iter()
            .any(|it| it.as_str().unwrap().starts_with(MESSAGE))
    );
    assert_eq!(seen["strays"], Value::from([0; 6]));
    assert!(seen["cells"].as_array().unwrap().contains(&LABEL.into()));
}

#[test]
fn the_heat_map_and_the_curve_agree_with_the_measured_tuples() {
    let Some(seen) = look(
        "open('test/1');
         const states = ['passed', 'failed', 'missing', 'infeasible'].map(it => all('.heat .' + it).length);
         click(all('.heat .failed')[0]);
         const curve = coverageByRow(data.tests[1], 2, it => it.outcome === 'passed').at(-1)[1];
         return { states, curve, chosen: texts('.cases .tag'), headings: texts('h2') };",
    ) else {
        return;
    };
    let tuples = &test(&WRITTEN.report, "hostile")["tuples"];
    assert!(tuples["passed"] == 3 && tuples["valid"] == 5);
    assert_eq!(seen["states"], Value::from([3, 1, 1, 1]));
    assert_eq!(seen["curve"], tuples["passed"]);
    assert_eq!(seen["chosen"], Value::from(["failed"]));
    assert!(
        seen["headings"]
            .as_array()
            .unwrap()
            .contains(&"2-way coverage by row".into())
    );
}

#[test]
fn the_source_has_its_marks_and_a_branch_shows_its_cases() {
    let Some(seen) = look(
        "open('file/0');
         const marks = texts('.partly mark'), badges = texts('.line .tag');
         click(all('.line .tag')[2]);
         return { marks, badges, members: texts('.cases td:nth-child(2)') };",
    ) else {
        return;
    };
    assert_eq!(seen["marks"], Value::from(["\"é\" .len() as u8"]));
    assert_eq!(
        seen["badges"],
        Value::from(["T 0", "F 8", "T 4", "F 4", "T 0", "F 0"])
    );
    assert_eq!(seen["members"], Value::from(["true"; 4]));
}

#[test]
fn a_long_file_is_drawn_near_the_chosen_line_and_where_it_comes_in_sight() {
    let Some(seen) = look(
        "data.files[0].text += 'filler\\n'.repeat(9000);
         open('file/0/8000');
         const before = all('.line').length, chosen = texts('.chosen > :first-child');
         const plain = texts('.plain')[0].includes('pub fn free');
         all('.lines')[0].dispatchEvent(new ContentVisibilityAutoStateChangeEvent('contentvisibilityautostatechange'));
         return { before, chosen, plain, gained: all('.line').length - before, badges: all('.line .tag').length };",
    ) else {
        return;
    };
    assert!(seen["before"].as_u64() <= Some(2000) && seen["plain"] == true);
    assert!(seen["chosen"][0] == "8000" && seen["gained"] == 200 && seen["badges"] == 6);
}

#[test]
fn explore_plots_its_curves_and_compare_each_suite() {
    let fixture = Fixture::new("formats-plots").file(
        "src/lib.rs",
        "pub fn half(n: u16) -> u16 { if n > 900 { 0 } else { n / 2 } }
         #[cfg(test)] #[ctest_macros::combinatorial]
         fn f(#[range(0..=999)] n: u16, a: bool) { assert!(!a || half(n) / 100 != 2, \"<img>\") }",
    );
    let explore = fixture.ctest("explore --cases 100 --seed 1 --html explore.html");
    let compare = fixture.ctest("compare --strategies auto,random --repeats 3 --html compare.html");
    explore.exits(1);
    compare.exits(0);
    let plots = "return { strays: all('img').length, messages: texts('pre'), headings: texts('h2'),
        points: all('polyline').map(it => it.points.length), dots: all('.plot').map(it => it.querySelectorAll('circle').length),
        numbers: !/NaN|Infinity|undefined/.test(all('main')[0].innerHTML) };";
    let Some(explored) = in_browser(&fixture.read("explore.html"), plots) else {
        return;
    };
    assert!(explored["strays"] == 0 && explored["messages"][0] == "<img>");
    // Faults, branches and regions, at 1, 2, 5, 10, 20, 50 and 100 cases.
    assert_eq!(explored["points"], Value::from([7; 3]));
    let compared = in_browser(&fixture.read("compare.html"), plots).unwrap();
    assert_eq!(compared["headings"][0], "faults found");
    assert!(items(&compared["dots"]).iter().all(|dots| dots == 6));
    assert!(explored["numbers"] == true && compared["numbers"] == true);
}
