//! Figures, and the report's page.

use super::*;

/// The colour and dashes of the sample that stands before a name in the legend.
fn style_of(picture: &str, name: &str) -> String {
    let before = &picture[..picture.find(&format!(">\n{name}\n<")).expect(name)];
    let sample = &before[before.rfind("<polyline").unwrap()..];
    sample[sample.find("stroke=").unwrap()..sample.find("/>").unwrap()].into()
}

fn figure(shell: &Shell, arguments: &str) -> String {
    shell.out(&format!("ousted cache {arguments} --plot f.svg > table && cat f.svg"))
}

#[test]
fn a_policy_looks_the_same_in_every_figure() {
    let shell = Shell::new();
    let one = figure(&shell, &format!("curve {SILBERSCHATZ} --policy lru,fifo,clock,clock:load-bit=0"));
    let other = figure(&shell, &format!("simulate {SILBERSCHATZ} --policy clock:load-bit=0,arc,clock,lru"));
    for name in ["lru", "clock", "clock:load-bit=0"] {
        assert_eq!(style_of(&one, name), style_of(&other, name));
    }
    assert_ne!(style_of(&one, "clock"), style_of(&one, "clock:load-bit=0"));
}

#[test]
fn a_textbook_string_plots_faults_against_frames() {
    let picture = figure(&Shell::new(), &format!("curve {SILBERSCHATZ} --title 'A <b> string'"));
    for text in ["\npage faults\n", "\nframes\n", "A &lt;b&gt; string"] {
        assert!(picture.contains(text), "{text}: {picture}");
    }
}

#[test]
fn the_reference_line_can_be_chosen() {
    let shell = Shell::new();
    for (flag, expected) in [
        ("", "opt"),
        ("--reference none", ""),
        ("--reference unbounded", "unbounded"),
        ("--reference fifo --capacity 2..4", "fifo"),
    ] {
        let picture = figure(&shell, &format!("curve {SILBERSCHATZ} {flag}"));
        let drawn =
            ["opt", "unbounded", "fifo"].into_iter().filter(|name| picture.contains(&format!("\n{name}\n")));
        assert_eq!(drawn.collect::<String>(), expected);
    }
    let page = shell.out(&format!("ousted cache report {SILBERSCHATZ} --reference none --output f && cat f"));
    assert!(page.contains(">lru<") && !page.contains(">opt<"));
    shell.refuses(&format!("ousted cache curve {SILBERSCHATZ} --reference nil"), 2, "none");
}

#[test]
fn curves_take_capacities_on_one_axis() {
    let shell = Shell::new().with("t.csv", "key,size\na,5\nb,9\n");
    let run = shell.json(&format!("ousted cache curve {SILBERSCHATZ} --capacity 2..4"));
    let misses: Vec<&Value> = run["results"].as_array().unwrap().iter().map(|it| &it["misses"]).collect();
    assert_eq!(misses, [17, 12, 8]);
    shell.refuses("ousted cache curve t.csv --capacity 1,9B", 2, "one axis");
    shell.refuses("ousted cache report t.csv --capacity 1 --unit bytes --output f", 2, "leave out --unit");
    shell.refuses("ousted cache simulate t.csv --title T", 2, "--plot");
}

#[test]
fn a_report_has_the_decision_first_and_the_long_table_last() {
    let flags = "--policy fifo,lru,opt --capacity 4,3 --title Ours --output f";
    let page = Shell::new().out(&format!("ousted cache report {SILBERSCHATZ} {flags} && cat f"));
    let parts =
        ["<h1>Ours</h1>", "Use lru with 4 frames.", "Size: ", "<svg", "\nrecommended\n", "id=\"results\""];
    assert!(parts.map(|part| page.find(part).expect(part)).is_sorted());
    assert!(!page[page.find("id=\"results\"").unwrap()..].contains("<h2>"));
}

#[test]
fn a_server_log_shows_its_recorded_hit_ratio_and_a_colour_for_each_ttl() {
    let shell =
        Shell::new().with("redis", std::fs::read(repository().join("examples/redis.log.gz")).unwrap());
    let picture = figure(&shell, "curve redis --limit 1000 --points 3 --ttl 1s,1m");
    let colour = |ttl: &str| style_of(&picture, &format!("allkeys-lru, TTL {ttl}"))[..16].to_string();
    assert_ne!(colour("1s"), colour("1m"));
    assert!(picture.contains("\nrecorded\n"), "{picture}");
}

#[test]
fn a_comparison_of_few_traces_has_no_box_and_no_row_for_its_baseline() {
    let shell = Shell::new().with("a", "1 2 1 3 1\n").with("b", "1 2 3 1 2 3\n");
    let picture = figure(&shell, "compare a b --policy fifo,lru --capacity 2");
    assert!(picture.contains("\nlru\n") && !picture.contains("\nfifo\n"), "{picture}");
    assert!(!shell.out("cat table").contains("\nfifo "));
    assert_eq!(picture.matches("<rect").count(), 1, "only the paper: {picture}");
    // The line reaches from trace b's 0% to trace a's 25%, which are the ends of the axis.
    assert!(picture.contains(r#"<line x1="51" x2="431" y1="85" y2="85"/>"#), "{picture}");
}
