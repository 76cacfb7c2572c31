//! The arithmetic in a spec's bounds.

/// The least and the greatest value.
pub type Interval = [i128; 2];

/// Large enough for 2^64 with nine decimals, and small enough to be multiplied by any count.
pub const LARGEST: i128 = 1 << 96;

#[derive(Clone, PartialEq)]
pub enum Expression {
    Number(i128),
    /// An index into the spec's names.
    Name(usize),
    Binary(Operator, Box<[Expression; 2]>),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    /// Rounds down.
    Divide,
    Power,
    Min,
    Max,
}

impl Operator {
    /// The result stops growing at the ends of `i128`, so that `min(10, n^n)` has a value.
    fn apply(self, left: i128, right: i128) -> Option<i128> {
        Some(match self {
            Self::Add => left.saturating_add(right),
            Self::Subtract => left.saturating_sub(right),
            Self::Multiply => left.saturating_mul(right),
            Self::Divide => left.checked_div(right)? - i128::from(left % right != 0 && (left < 0) != (right < 0)),
            Self::Power if right < 0 => return None,
            Self::Power => left.saturating_pow(right.min(1000 + right % 2) as u32),
            Self::Min => left.min(right),
            Self::Max => left.max(right),
        })
    }
}

impl Expression {
    pub fn binary(operator: Operator, left: Self, right: Self) -> Self {
        Self::Binary(operator, Box::new([left, right]))
    }

    /// `None` after a division by zero, or if the result is too large.
    pub fn evaluate(&self, values: &[i128]) -> Option<i128> {
        self.unlimited(values).filter(|value| (-LARGEST..=LARGEST).contains(value))
    }

    fn unlimited(&self, values: &[i128]) -> Option<i128> {
        match self {
            Self::Number(number) => Some(*number),
            Self::Name(name) => values.get(*name).copied(),
            Self::Binary(operator, sides) => operator.apply(sides[0].unlimited(values)?, sides[1].unlimited(values)?),
        }
    }

    /// An interval that holds every value of the expression.
    pub fn interval(&self, of_name: &dyn Fn(usize) -> Interval) -> Interval {
        let (operator, [left, right]) = match self {
            Self::Number(number) => return [*number; 2],
            Self::Name(name) => return of_name(*name),
            Self::Binary(operator, sides) => (*operator, sides.each_ref().map(|side| side.interval(of_name))),
        };
        let is_monotone = match operator {
            Operator::Divide => right[0] > 0 || right[1] < 0,
            Operator::Power => left[0] >= 0 || left[0] == left[1] && right[0] == right[1],
            _ => true,
        };
        let corners: Option<Vec<_>> =
            left.iter().flat_map(|&left| right.map(|right| operator.apply(left, right))).collect();
        let ends =
            corners.filter(|_| is_monotone).and_then(|corners| Some([*corners.iter().min()?, *corners.iter().max()?]));
        ends.unwrap_or([i128::MIN, i128::MAX])
    }

    pub fn names(&self) -> Vec<usize> {
        match self {
            Self::Number(_) => Vec::new(),
            Self::Name(name) => vec![*name],
            Self::Binary(_, sides) => sides.iter().flat_map(Self::names).collect(),
        }
    }

    /// The name in the expression, if there is exactly one.
    pub fn only_name(&self) -> Option<usize> {
        let names = self.names();
        names.first().copied().filter(|first| names.iter().all(|name| name == first))
    }
}
