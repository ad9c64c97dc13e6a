// These would be derived through the LU factors, at several times the cost.
import { linalg, matmul, rawOps } from '@tensorloom/ops';
import { registerGradient } from '../registry.ts';

registerGradient(
  rawOps.MatrixInverse,
  ({ adjoint }, { output, gradient }) => ({
    input() {
      const ofInverted = matmul(output, matmul(gradient, output, { adjointB: true }), { adjointA: true }).negative();
      return adjoint ? linalg.adjoint(ofInverted) : ofInverted;
    },
  }),
  { keeps: 'outputs' },
);

registerGradient(rawOps.MatrixDeterminant, ({ input }, { output, gradient }) => ({
  input: () =>
    linalg.inv(input, { adjoint: true }).multiply(gradient.multiply(output.conj()).expandDims(-1).expandDims(-1)),
}));

registerGradient(rawOps.MatrixSolve, ({ matrix, adjoint }, { output, gradient }) => {
  const ofRhs = linalg.solve(matrix, gradient, { adjoint: !adjoint });
  const [left, right] = adjoint ? [output, ofRhs] : [ofRhs, output];
  return { matrix: () => matmul(left, right, { adjointB: true }).negative(), rhs: () => ofRhs };
});
