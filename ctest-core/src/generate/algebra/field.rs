//! Arithmetic in the finite fields of prime-power order.

/// The largest order that is tabled.
pub(super) const MAX_ORDER: usize = 256;

/// A field whose elements are `0..order`, read as polynomials with digits for coefficients.
pub(super) struct Field {
    pub(super) order: usize,
    sums: Box<[u8]>,
    products: Box<[u8]>,
}

/// The least prime power that is at least `size`, and its prime.
pub(super) fn order_for(size: usize) -> (usize, usize) {
    let mut order = size.max(2);
    loop {
        let prime = (2..order)
            .find(|&p| order.is_multiple_of(p))
            .unwrap_or(order);
        if prime.pow(order.ilog(prime)) == order {
            return (order, prime);
        }
        order += 1;
    }
}

impl Field {
    /// The smallest field of at least `size` elements, for a size up to [`MAX_ORDER`].
    pub(super) fn new(size: usize) -> Self {
        let (order, prime) = order_for(size);
        let mut field = Self {
            order,
            sums: vec![0; order * order].into(),
            products: vec![0; order * order].into(),
        };
        for at in 1..order * order {
            let (a, b) = (at / order, at % order);
            field.sums[at] = (field.add(a / prime, b / prime) * prime + (a + b) % prime) as u8;
        }
        // Just the irreducible polynomials leave no zero among the products.
        let mut reduction = 0;
        while !field.tabulate_products(prime, reduction) {
            reduction += 1;
        }
        field
    }

    /// Fills in the products where the power of x that is too high equals `reduction`.
    fn tabulate_products(&mut self, prime: usize, reduction: usize) -> bool {
        let order = self.order;
        for a in 1..order {
            for b in 1..order {
                let product = if b % prime > 0 {
                    self.add(self.multiply(a, b - 1), a)
                } else {
                    let shifted = self.multiply(a, b / prime) * prime;
                    (0..shifted / order).fold(shifted % order, |sum, _| self.add(sum, reduction))
                };
                if product == 0 {
                    return false;
                }
                self.products[a * order + b] = product as u8;
            }
        }
        true
    }

    #[inline(always)]
    pub(super) fn add(&self, a: usize, b: usize) -> usize {
        self.sums[a * self.order + b] as usize
    }

    #[inline(always)]
    pub(super) fn multiply(&self, a: usize, b: usize) -> usize {
        self.products[a * self.order + b] as usize
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_tables_obey_the_laws_of_a_field() {
        for (size, order) in [(2, 2), (4, 4), (6, 7), (8, 8), (9, 9), (14, 16), (26, 27)] {
            let field = Field::new(size);
            assert_eq!(field.order, order);
            for at in 0..order.pow(3) {
                let (a, b, c) = (at % order, at / order % order, at / order / order);
                let (ab, ac) = (field.multiply(a, b), field.multiply(a, c));
                assert_eq!(field.multiply(a, field.add(b, c)), field.add(ab, ac));
                assert_eq!(field.multiply(ab, c), field.multiply(b, ac));
                assert_eq!(ab == 0, a == 0 || b == 0);
            }
        }
    }
}
