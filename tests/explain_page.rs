//! The page of `scoptrim explain`, as headless Chromium shows it.

mod support;

use std::fs;
use std::process::Command;

use pretty_assertions::assert_eq;
use serde_json::json;
use support::{project_file, run, scoptrim};

const NAME: &str = "<b>&amp;é.c";
const MARKUP: &str = "/* </code></pre><img src=x onerror=alert(1)><script>document.title = 1</script> */";
const KERNEL: &str = "\
void kernel(int n, int a[restrict][n], int *restrict b, int *restrict c)
{
  int t[n];
#pragma scop
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      a[i][j] = 0; MARKUP
  for (int i = 1; i < n; i++)
    for (int j = 0; j < i; j++)
      a[i][j] = j;
  for (int i = 0; i < n; i++)
    t[i] = c[i];
  for (int i = 0; i < n; i += 2)
    b[i] = t[i];
  for (int i = 0; i < 1000; i++)
    c[i] = c[i];
#pragma endscop
}
";

/// The page allows no script, so another page looks at it through a frame.
const PROBE: &str = r##"<!DOCTYPE html><meta charset="utf-8"><pre id="answer"></pre>
<iframe src="page.html" width="1200" height="500"></iframe>
<iframe src="page.html" width="400" height="700"></iframe>
<script>
onload = () => {
  const page = frames[0].document, all = (selector, root = page) => [...root.querySelectorAll(selector)];
  const cell = mark => {
    const box = mark.getBoundingClientRect(), frame = mark.parentNode.querySelector("rect").getBoundingClientRect();
    return [Math.floor((box.y + box.height / 2 - frame.y) / 20), Math.floor((box.x + box.width / 2 - frame.x) / 20)];
  };
  const fates = ["kept", "overwritten", "dead", "redundant"];
  const picture = plot => {
    const rows = [];
    for (const mark of all("path[class]", plot)) {
      const [row, column] = cell(mark);
      (rows[row] ??= [])[column] = mark.getAttribute("class")[0];
    }
    return Array.from(rows, row => Array.from(row ?? [], mark => mark ?? " ").join(""));
  };
  const link = all("a.line").findLast(link => link.hash === "#L16");
  link.click();
  const target = page.querySelector(":target"), shown = target.getBoundingClientRect();
  const listing = page.getElementById("listing").getBoundingClientRect();
  const narrow = frames[1].document.documentElement;
  answer.textContent = encodeURIComponent(JSON.stringify({
    title: page.title,
    foreign: all("img, script, b, link, iframe, [src]").length + frames[0].performance.getEntriesByType("resource").length,
    line: page.querySelector("#L7 code").textContent.trim(),
    broken: all("a").filter(link => !page.getElementById(link.hash.slice(1))).length,
    target: target.querySelector("code").textContent.trim(),
    visible: shown.top >= listing.top && shown.bottom <= listing.bottom + 1,
    beside: all("code", target).map(code => code.getBoundingClientRect().x > 600),
    pictures: all("svg.plot").map(picture),
    captions: all("figcaption").map(caption => caption.textContent),
    shapes: new Set(fates.map(fate => page.querySelector(`path.${fate}`).getAttribute("d").replace(/^M\d+ \d+/, ""))).size,
    overflows: narrow.scrollWidth > narrow.clientWidth,
  }));
};
</script>"##;

fn percent_decoded(text: &str) -> String {
    let mut parts = text.split('%');
    let mut bytes = parts.next().unwrap().as_bytes().to_vec();
    for part in parts {
        bytes.push(u8::from_str_radix(&part[..2], 16).unwrap());
        bytes.extend(part[2..].bytes());
    }
    String::from_utf8(bytes).unwrap()
}

#[test]
fn the_page_draws_each_write_links_to_its_lines_and_keeps_text_as_text() {
    let temporary = tempfile::tempdir().unwrap();
    let folder = temporary.path();
    fs::write(folder.join(NAME), KERNEL.replace("MARKUP", MARKUP)).unwrap();
    fs::write(folder.join("probe.html"), PROBE).unwrap();
    let done = scoptrim(folder, &["explain", NAME, "--exact", "--param", "n=4", "--format", "html", "-o", "page.html"]);
    assert_eq!(done.status, 0, "{}", done.stderr);

    let mut chromium = Command::new("chromium");
    chromium.args(["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"]);
    chromium.args(["--disable-background-networking", "--disable-component-update", "--allow-file-access-from-files"]);
    if run(Command::new("id").arg("-u"), b"").stdout.trim() == "0" {
        chromium.arg("--no-sandbox");
    }
    chromium.arg(format!("--user-data-dir={}", folder.join("profile").display()));
    let shown = run(chromium.arg("--dump-dom").arg(folder.join("probe.html")), b"");
    let answer = shown.stdout.split_once("<pre id=\"answer\">").and_then(|(_, rest)| rest.split_once("</pre>"));
    let (answer, _) = answer.unwrap_or_else(|| panic!("{}", shown.stderr));

    let (all, ends) = ("All instances at n = 4", "Some of the instances at n = 4");
    assert_eq!(
        support::json(&percent_decoded(answer)),
        json!({
            "title": format!("{NAME} · scoptrim explain"),
            "foreign": 0,
            "line": format!("a[i][j] = 0; {MARKUP}"),
            "broken": 0,
            "target": "c[i] = c[i];",
            "visible": true,
            "beside": [false, true],
            "pictures": [
                ["kkkk", "okkk", "ookk", "oook"],
                ["k", "kk", "kkk"],
                ["kdkd"],
                ["k k"],
                [format!("{0} {0}", "r".repeat(16))],
            ],
            "captions": [all, all, all, all, ends],
            "shapes": 4,
            "overflows": false,
        })
    );
}

/// The first plot on the page of `file`.
fn first_plot(file: &str) -> String {
    let page = scoptrim(&project_file(""), &["explain", file, "--format", "html"]).stdout;
    let start = page.find("<svg class=\"plot\"").unwrap();
    page[start..].split_inclusive("</svg>").next().unwrap().to_owned()
}

#[test]
fn the_readme_shows_the_plot_of_its_example() {
    let shown = fs::read_to_string(project_file("docs/plot.svg")).unwrap();
    assert_eq!(shown.trim_end(), first_plot("jscop/dead_keeps_border.jscop"));
}

#[test]
fn a_plot_that_is_cut_down_still_shows_what_goes() {
    assert!(first_plot("tests/kernels/pad4d.c").contains("class=\"overwritten\""));
}
