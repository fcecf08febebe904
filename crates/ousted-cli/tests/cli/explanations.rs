//! Snapshots of the grids. Run with `UPDATE_EXPECT=1` to record them again.

use expect_test::expect_file;

use super::*;

#[test]
fn grids_are_as_recorded() {
    let (shell, explain) = (Shell::new(), format!("ousted cache explain {SILBERSCHATZ} --capacity 3"));
    let weighed =
        r"printf 'key,size,op\na,4,w\nb,4,r\nc,20,r\nd,9,r\n' | ousted cache explain - --capacity 10B";
    for (name, script) in [
        ("clock.txt", format!("{explain} --policy clock --answer 11")),
        ("lfu-narrow.txt", format!("COLUMNS=50 {explain} --policy lfu --steps 8..14 --answer 12")),
        ("opt.md", format!("{explain} --policy opt --format markdown")),
        ("lru.csv", format!("{explain} --steps 4..6 --format csv")),
        ("bytes.txt", weighed.into()),
        ("race.txt", "echo 5 10 1 1 1 3 2 2 2 5 4 4 | ousted race solve --explain".into()),
        ("rank.txt", "echo 10 7 5 1 2 9 3 4 6 | ousted rank solve --explain".into()),
    ] {
        expect_file![format!("grids/{name}")].assert_eq(&shell.out(&script));
    }
}

#[test]
fn a_long_trace_is_explained_in_part_and_counted_whole() {
    let (shell, explain) = (
        Shell::new(),
        "ousted cache generate loop --requests 9000 --keys 4 | ousted cache explain - --capacity 3",
    );
    for (steps, first, count) in [("", 1, 500), ("--steps 8999..", 8999, 2)] {
        let shown = shell.json(&format!("{explain} {steps}"));
        assert_eq!((shown["misses"].as_u64(), shown["steps"][0]["step"].as_u64()), (Some(9000), Some(first)));
        assert_eq!(shown["steps"].as_array().unwrap().len(), count);
    }
    shell.refuses(&format!("{explain} --steps 9001..9002"), 2, "1 to 9000");
}

#[test]
fn colour_comes_only_when_wanted() {
    for (settings, has_colour) in
        [("", false), ("CLICOLOR_FORCE=1", true), ("CLICOLOR_FORCE=1 NO_COLOR=1", false)]
    {
        assert_eq!(
            Shell::new()
                .out(&format!("{settings} ousted cache explain --refs a --capacity 1"))
                .contains('\x1b'),
            has_colour
        );
    }
}
