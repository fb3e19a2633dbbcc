//! Statistics, against SciPy and published tables.
#![cfg(feature = "statistics")]

use ctest_core::statistics::{
    Similarity, Tukey, a12, mean, median, overlap, pearson, range_tail, spearman,
    standard_deviation,
};

#[track_caller]
fn assert_near(actual: f64, expected: f64) {
    assert!((actual - expected).abs() < 1e-7, "{actual} for {expected}");
}

/// The first five ranges are 5% points of the usual table.
#[test]
fn the_studentised_range_agrees_with_scipy() {
    for (samples, freedom, range, tail) in [
        (2, 1.0, 17.97, 0.049998024),
        (3, 10.0, 3.877, 0.049987089),
        (5, 20.0, 4.232, 0.049989640),
        (4, 120.0, 3.685, 0.049963071),
        (10, 5.0, 6.995, 0.049991497),
        (7, 343.0, 1.5, 0.938987627),
        (3, 2.0, 40.0, 0.002278503),
    ] {
        assert_near(range_tail(range, samples, freedom), tail);
    }
}

#[test]
fn tukeys_test_agrees_with_scipy_on_samples_of_unequal_sizes() {
    let tukey = Tukey::new(&[
        &[24.5, 23.5, 26.4, 27.1, 29.9][..],
        &[28.4, 34.2, 29.5, 32.2, 30.1, 31.0],
        &[26.1, 28.3, 27.3, 29.2, 29.8],
        &[20.0, 22.5, 21.0, 23.1],
    ]);
    assert_near(tukey.p_value(0, 1), 0.006132362);
    assert_near(tukey.p_value(0, 2), 0.455954004);
    assert_near(tukey.p_value(3, 0), 0.013081405);
    assert_near(tukey.p_value(1, 2), 0.130950780);
    assert_near(tukey.p_value(1, 3), 0.000008970);
    assert_eq!(tukey.groups(0.05), ["b", "a", "ab", "c"]);
}

#[test]
fn constant_samples_differ_just_where_their_values_do() {
    let samples = [&[0.1; 3][..], &[0.1; 7], &[0.2; 3]];
    assert_eq!(Tukey::new(&samples).groups(0.05), ["b", "b", "a"]);
}

#[test]
fn too_little_data_shows_no_difference() {
    assert_eq!(Tukey::new(&[[1.0], [9.0]]).groups(0.05), ["a", "a"]);
    assert_eq!(Tukey::new(&[&[][..], &[1.0, 2.0]]).groups(0.05), ["a", "a"]);
    assert_eq!([mean(&[]), median(&[]), a12(&[], &[1.0])], [None; 3]);
    assert_eq!(standard_deviation(&[1.0]), None);
    assert_eq!(pearson(&[0.1; 3], &[1.0, 2.0, 3.0]), None);
}

#[test]
fn correlations_and_effect_sizes_agree_with_scipy_where_there_are_ties() {
    let xs = [1.0, 2.0, 2.0, 3.0, 5.0, 8.0, 8.0, 9.0];
    let ys = [2.0, 1.0, 4.0, 4.0, 3.0, 9.0, 7.0, 12.0];
    assert_near(pearson(&xs, &ys).unwrap(), 0.895122328);
    assert_near(spearman(&xs, &ys).unwrap(), 0.854561149);
    assert_near(a12(&xs, &ys).unwrap(), 0.4609375);
    assert_eq!([median(&xs), median(&xs[1..])], [Some(4.0), Some(5.0)]);
    assert_near(standard_deviation(&xs).unwrap(), (71.5_f64 / 7.0).sqrt());
}

/// TTR against jenny in tables 6 and 7 of Balera and Santiago.
#[test]
fn similarity_gives_the_published_distances() {
    let sizes = [
        63, 12, 72, 54, 56, 75, 100, 185, 53, 36, 90, 39, 109, 217, 372, 226, 99, 413, 397, 146,
        445, 366, 233, 1228, 601, 1440, 576,
    ];
    let common = [
        0, 0, 0, 1, 2, 8, 1, 26, 15, 12, 11, 8, 7, 9, 2, 62, 23, 48, 73, 44, 58, 104, 66, 102, 129,
        1440, 576,
    ];
    let similarity = Similarity::new(&Vec::from_iter(sizes.into_iter().zip(common)));
    // The printed rows give the printed distances to one part in 10,000.
    assert!((similarity.limit / 115.63 - 1.0).abs() < 1e-4);
    assert!((similarity.distance / 1507.63 - 1.0).abs() < 1e-4);
    assert!(!similarity.is_similar());
    assert!(Similarity::new(&[(100, 95), (20, 20)]).is_similar());
    assert_eq!(overlap(&[1, 2, 3, 4], &[4, 9, 1]), Some(0.5));
}
