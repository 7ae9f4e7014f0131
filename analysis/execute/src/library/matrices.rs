//! Matrices. The lanes of one are its columns, one after the other.

use super::Call;
use crate::code::{Builder, FloatOp, Lane, Lowered, Unmodelled, Value};

pub(crate) fn transposed(matrix: &[Lane], rows: u64) -> Lowered<Value> {
    let rows = rows as usize;
    if rows == 0 || rows > matrix.len() {
        return Err(Unmodelled::malformed());
    }
    Ok((0..rows).flat_map(|row| matrix.iter().copied().skip(row).step_by(rows)).collect())
}

impl<'a> Call<'a> {
    /// The product of the first two arguments. A vector is a matrix of one row or one column.
    pub fn matrix_product(self) -> Lowered<Value> {
        let code = self.code;
        let [x, y] = self.values()?;
        // Of the sizes m * k, k * n and m * n, this leaves k.
        let shared = (x.len() * y.len() / self.result.len().max(1)).isqrt();
        if shared == 0
            || shared > x.len()
            || x.len() / shared * (y.len() / shared) != self.result.len()
        {
            return Err(Unmodelled::malformed());
        }
        let rows = transposed(x, (x.len() / shared) as u64)?;
        let mut product = Vec::new();
        for column in y.chunks(shared) {
            for row in rows.chunks(shared) {
                code.check_size()?;
                product.push(match row[0].scalar {
                    scalar if scalar.is_float() => code.dot(row, column),
                    scalar => code.int_dot(row, column, [false; 2], scalar),
                });
            }
        }
        Ok(product)
    }

    /// Of the first argument.
    pub fn determinant(self) -> Lowered<Value> {
        let matrix = self.square_matrix()?;
        Ok(vec![self.code.loosely(|| determinant(self.code, matrix))])
    }

    /// Of the first argument: its cofactors, transposed and divided by its determinant.
    pub fn inverse(self) -> Lowered<Value> {
        let (code, matrix) = (self.code, self.square_matrix()?);
        let size = matrix.len().isqrt();
        Ok(code.loosely(|| {
            let whole = determinant(code, matrix);
            let element = |index: usize| {
                code.float(FloatOp::Div, cofactor(code, matrix, index / size, index % size), whole)
            };
            (0..matrix.len()).map(element).collect()
        }))
    }

    fn square_matrix(self) -> Lowered<&'a [Lane]> {
        let [matrix] = self.values()?;
        if matches!(matrix.len(), 4 | 9 | 16) { Ok(matrix) } else { Err(Unmodelled::malformed()) }
    }
}

/// Expands along the first column.
fn determinant(code: &Builder, matrix: &[Lane]) -> Lane {
    if let [only] = *matrix {
        return only;
    }
    let size = matrix.len().isqrt();
    let cofactors: Value = (0..size).map(|row| cofactor(code, matrix, row, 0)).collect();
    code.dot(&matrix[..size], &cofactors)
}

fn cofactor(code: &Builder, matrix: &[Lane], row: usize, column: usize) -> Lane {
    let size = matrix.len().isqrt();
    let mut rest = Vec::new();
    for (index, &lane) in matrix.iter().enumerate() {
        if index % size != row && index / size != column {
            rest.push(lane);
        }
    }
    let minor = determinant(code, &rest);
    if (row + column).is_multiple_of(2) { minor } else { code.float_negated(minor) }
}
