// A process whose container allows 256 MB.
process.constrainedMemory = () => 256 * 2 ** 20;
const { cpuBackend } = await import('../../../src/index.ts');
const { fillPlan } = await import('../plans.ts');

const plan = cpuBackend.compile(fillPlan(100 * 2 ** 20));
const held = [plan.run([]), plan.run([])];
let refusal;
try {
  plan.run([]);
} catch (error) {
  refusal = { code: error.code, message: error.message };
}
held.length = 0;
console.log(JSON.stringify({ refusal, recovered: plan.run([])[0].byteLength }));
