use ctest_macros::combinatorial;

#[combinatorial(t = 5)]
fn too_many_cases(
    #[values(0, 1, 2, 3, 4, 5, 6, 7)] p0: u8,
    #[values(0, 1, 2, 3, 4, 5, 6, 7)] p1: u8,
    #[values(0, 1, 2, 3, 4, 5, 6, 7)] p2: u8,
    #[values(0, 1, 2, 3, 4, 5, 6, 7)] p3: u8,
    #[values(0, 1, 2, 3, 4, 5, 6, 7)] p4: u8,
) {
}

#[combinatorial(t = 6)]
fn too_many_tuples(
    #[values(0, 1, 2, 3)] p0: u8,
    #[values(0, 1, 2, 3)] p1: u8,
    #[values(0, 1, 2, 3)] p2: u8,
    #[values(0, 1, 2, 3)] p3: u8,
    #[values(0, 1, 2, 3)] p4: u8,
    #[values(0, 1, 2, 3)] p5: u8,
    #[values(0, 1, 2, 3)] p6: u8,
    #[values(0, 1, 2, 3)] p7: u8,
    #[values(0, 1, 2, 3)] p8: u8,
    #[values(0, 1, 2, 3)] p9: u8,
    #[values(0, 1, 2, 3)] p10: u8,
    #[values(0, 1, 2, 3)] p11: u8,
    #[values(0, 1, 2, 3)] p12: u8,
    #[values(0, 1, 2, 3)] p13: u8,
    #[values(0, 1, 2, 3)] p14: u8,
    #[values(0, 1, 2, 3)] p15: u8,
    #[values(0, 1, 2, 3)] p16: u8,
    #[values(0, 1, 2, 3)] p17: u8,
    #[values(0, 1, 2, 3)] p18: u8,
    #[values(0, 1, 2, 3)] p19: u8,
) {
}

#[combinatorial(t = 7)]
fn too_strong(a: bool, b: bool, c: bool, d: bool, e: bool, f: bool, g: bool, h: bool) {}

#[combinatorial]
fn too_many_types<
    #[types(u8, u16, u32, u64, i8, i16, i32)] A,
    #[types(u8, u16, u32, u64, i8, i16, i32)] B,
    #[types(u8, u16, u32, u64, i8, i16, i32)] C,
>() {
}

#[combinatorial]
fn too_many_predicates(
    #[values(#[cfg(a)] 1, #[cfg(b)] 2, #[cfg(c)] 3, #[cfg(d)] 4, #[cfg(e)] 5, #[cfg(f)] 6)] n: u8,
) {
}

fn main() {}
