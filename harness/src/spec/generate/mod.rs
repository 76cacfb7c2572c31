//! Generates an input from a spec, line by line.
//!
//! A choice can make a later line impossible, as `l = n` does for `r = l+1..n`. The line is then tried again with other
//! values, then the test around it, and at last the whole input.

mod counts;
mod graphs;
mod items;
mod random;
mod roles;
mod style;

use super::syntax::{Line, Mistake, Repeat, Span, Syntax};
use crate::text::{MIB, show_size};
use random::Random;
use roles::Role;
use style::{ORDERS, Order, Style, Zone};

const LARGEST_INPUT: usize = 256 * MIB as usize;
const TRIES_FOR_PART: usize = 6;
const TRIES_FOR_INPUT: u64 = 60;
/// After this much work that had to be thrown away, in bytes, the spec is taken to be impossible.
const MOST_WASTE: usize = 32 * MIB as usize;
/// A failed try counts as at least this many bytes.
const WASTE_PER_TRY: usize = 16;
/// Tests share the size, but each may still be this large.
const LEAST_SIZE_OF_TEST: u64 = 6;

#[derive(Clone, Copy, PartialEq)]
pub enum Size {
    /// No count is above this, unless its lower bound is.
    UpTo(u64),
    /// One test, with every count as near to this as its bounds allow, and plain random values. For timing.
    Exactly(u64),
    /// Every count and sum is at its upper bound.
    Max,
}

/// Whether the input for this seed may have values that are much larger than the size.
pub fn has_large_values(seed: u64, size: Size) -> bool {
    Zone::of(seed, size) != Zone::NearZero
}

enum Stop {
    /// Other choices may work.
    Impossible(Mistake),
    TooLarge(Span),
}

type Step<T = ()> = Result<T, Stop>;

struct Generator<'a> {
    syntax: &'a Syntax,
    roles: Vec<Role<'a>>,
    random: Random,
    size: Size,
    /// The limit for a count here. Within a test it is that test's share of the size.
    cap: u64,
    zone: Zone,
    /// With [`Size::Max`], this chooses the shapes and the orders.
    variant: usize,
    out: Vec<u8>,
    values: Vec<i128>,
    /// The total so far, for each `sum` line.
    totals: Vec<i128>,
    /// The style of each item, by its id. Each test chooses them again.
    styles: Vec<Option<Style>>,
    /// The lists that are being filled, outermost first.
    loops: Vec<Loop>,
    /// An earlier try failed, so the preferred values are given up.
    is_retrying: bool,
    waste: usize,
}

struct Loop {
    index: usize,
    count: usize,
    is_of_tests: bool,
    /// For each `sum` line, the least that one turn adds, or `None` if a turn adds nothing.
    least_uses: Vec<Option<i128>>,
    /// The output's length before the first turn.
    start: usize,
}

pub fn generate(syntax: &Syntax, seed: u64, size: Size) -> Result<Vec<u8>, Mistake> {
    let cap = if let Size::UpTo(cap) | Size::Exactly(cap) = size { cap } else { u64::MAX };
    let mut generator = Generator {
        syntax,
        roles: roles::roles(syntax),
        random: Random::new(Random::new(seed).bits() ^ cap),
        size,
        cap,
        zone: Zone::of(seed, size),
        variant: (seed.wrapping_sub(1) % (1 << 30)) as usize,
        out: Vec::new(),
        values: vec![0; syntax.names.len()],
        totals: vec![0; syntax.sums.len()],
        styles: vec![None; syntax.ids],
        loops: Vec::new(),
        is_retrying: false,
        waste: 0,
    };
    let mut tries = 0;
    loop {
        // A small size may leave no room for a valid input, so it grows if the first tries fail.
        generator.cap = cap.saturating_add(if tries < 20 { tries / 4 } else { 1 << (tries / 2 - 7) });
        tries += 1;
        match generator.attempt(&|generator| generator.block(&syntax.lines)) {
            Ok(()) => return Ok(generator.out),
            Err(Stop::TooLarge(span)) => return Err(too_large(&span)),
            Err(Stop::Impossible(mistake)) if tries == TRIES_FOR_INPUT || generator.waste > MOST_WASTE => {
                return Err(Mistake { message: format!("this cannot be met: {}", mistake.message), ..mistake });
            }
            Err(Stop::Impossible(_)) => generator.is_retrying = true,
        }
    }
}

fn too_large(span: &Span) -> Mistake {
    Mistake::new(span, format!("with this, the input would be larger than {}", show_size(LARGEST_INPUT as u64)))
        .help("lower the bounds, or limit a total as the statement does, with a line such as sum n <= 200000")
}

fn impossible<T>(span: &Span, message: String, help: &str) -> Step<T> {
    Err(Stop::Impossible(Mistake::new(span, message).help(help)))
}

impl Generator<'_> {
    /// Leaves nothing behind if it fails.
    fn attempt(&mut self, part: &dyn Fn(&mut Self) -> Step) -> Step {
        let (length, totals, loops, cap) = (self.out.len(), self.totals.clone(), self.loops.len(), self.cap);
        part(self).inspect_err(|_| {
            self.waste += self.out.len() - length + WASTE_PER_TRY;
            self.out.truncate(length);
            self.loops.truncate(loops);
            (self.totals, self.cap) = (totals, cap);
        })
    }

    fn with_retries(&mut self, part: &dyn Fn(&mut Self) -> Step) -> Step {
        let (was_retrying, mut outcome) = (self.is_retrying, self.attempt(part));
        for _ in 1..TRIES_FOR_PART {
            if !matches!(outcome, Err(Stop::Impossible(_))) || self.waste > MOST_WASTE {
                break;
            }
            self.is_retrying = true;
            outcome = self.attempt(part);
        }
        self.is_retrying = was_retrying;
        outcome
    }

    fn block(&mut self, lines: &[Line]) -> Step {
        lines.iter().try_for_each(|line| match line {
            Line::Items(items) => self.with_retries(&|generator| generator.line(items)),
            Line::Repeat(repeat) => self.repeat(repeat),
            Line::Either { id, forms } => self.with_retries(&|generator| {
                let form = generator.form(*id, forms.len());
                generator.block(&forms[form])
            }),
        })
    }

    fn repeat(&mut self, repeat: &Repeat) -> Step {
        let (count, is_of_tests, cap) = (self.turns(repeat)?, roles::has_own_sizes(repeat), self.cap);
        if is_of_tests && matches!(self.size, Size::UpTo(_)) {
            self.cap = (cap.saturating_mul(2) / count.max(1) as u64).max(LEAST_SIZE_OF_TEST).min(cap);
        }
        let syntax = self.syntax;
        let uses = |sum, end| roles::use_of_sum(syntax, &repeat.body, sum, end);
        self.each(count, is_of_tests, &repeat.span, &uses, &mut |generator, _| {
            generator.with_retries(&|generator| {
                if is_of_tests {
                    generator.styles.fill(None);
                }
                generator.block(&repeat.body)
            })
        })?;
        self.cap = cap;
        Ok(())
    }

    /// Runs `turn` for each index of a list. `uses` gives the least or the most that a turn adds to a sum.
    fn each(
        &mut self,
        count: usize,
        is_of_tests: bool,
        span: &Span,
        uses: &dyn Fn(usize, usize) -> i128,
        turn: &mut dyn FnMut(&mut Self, usize) -> Step,
    ) -> Step {
        let least_uses = (0..self.totals.len()).map(|sum| (uses(sum, 1) > 0).then(|| uses(sum, 0))).collect();
        let depth = self.loops.len();
        self.loops.push(Loop { index: 0, count, is_of_tests, least_uses, start: self.out.len() });
        for index in 0..count {
            self.loops[depth].index = index;
            turn(self, index)?;
            // The first turns show how large the rest will be, long before the limit is reached.
            let written = self.out.len() - self.loops[depth].start;
            let is_telling = index >= 1000 || is_of_tests && written > MIB as usize;
            let expected = if is_telling { (written / (index + 1)).saturating_mul(count) / 2 } else { 0 };
            // A turn that prints nothing still takes time.
            self.waste += usize::from(written == 0);
            if self.out.len().max(expected) > LARGEST_INPUT || self.waste > LARGEST_INPUT {
                return Err(Stop::TooLarge(span.clone()));
            }
        }
        self.loops.pop();
        Ok(())
    }

    /// The index and the length of the list that a value is in. A test is not such a list.
    fn place(&self) -> (usize, usize) {
        self.loops.last().filter(|list| !list.is_of_tests).map_or((0, 1), |list| (list.index, list.count))
    }

    /// One of so many shapes. The first is the most ordinary.
    fn shape(&mut self, shapes: usize) -> usize {
        match self.size {
            Size::UpTo(_) if self.random.one_in(3) => 0,
            Size::UpTo(_) => self.random.below(shapes),
            Size::Exactly(_) => 0,
            Size::Max => self.variant % shapes,
        }
    }

    fn style(&mut self, id: usize) -> Style {
        if self.is_retrying {
            let order = self.random.pick(&[Order::Random, Order::Magnitudes]);
            return Style { order, zone: self.zone, spread: i128::from(self.cap.min(1 << 40)) + 2, salt: 0 };
        }
        self.styles[id].unwrap_or_else(|| {
            let cap = i128::from(self.cap.min(1 << 40));
            let spread = self.random.pick(&[1, 2, cap + 1, cap + 1, cap + 1, 2 * cap + 3]);
            // With two items at their ends, as in a range from 1 to n, the second must not follow the first.
            let is_ordinary = self.size != Size::Max && self.random.one_in(4);
            let mut order = if is_ordinary { Order::Random } else { ORDERS[self.shape(ORDERS.len())] };
            if self.size == Size::Max && self.variant >= ORDERS.len() {
                order = self.random.pick(&ORDERS);
            }
            *self.styles[id].insert(Style { order, zone: self.zone, spread, salt: self.random.bits() })
        })
    }

    fn form(&mut self, id: usize, forms: usize) -> usize {
        let (style, (index, count)) = (self.style(id), self.place());
        // Queries of only one kind seldom show a bug, so the other kinds still come now and then.
        let order = if self.random.one_in(4) { Order::Random } else { style.order };
        Style { order, ..style }.value(&mut self.random, [0, forms as i128 - 1], index, count) as usize
    }
}
