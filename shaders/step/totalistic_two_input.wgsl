// Any rule that counts all eight neighbours, in gates of two inputs. The host searches for a small `lives`.

#import step/sums_two_input
#import host/lives

// The next generation of rows b and c. The compiler shares the gates that read only those two.
fn evolve(a: Row, b: Row, c: Row, d: Row, y: u32, is_odd: bool) -> Pair {
    return Pair(
        lives(b.ones, b.twos, c.ones, c.twos, a.ones, a.twos, b.cells, is_odd),
        lives(b.ones, b.twos, c.ones, c.twos, d.ones, d.twos, c.cells, is_odd),
    );
}
