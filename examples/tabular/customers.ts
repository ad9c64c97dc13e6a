import * as tf from 'tensorloom';

const RISK_BY_PLAN = Object.entries({ monthly: 1.5, yearly: -0.5, family: -2 });

/** Makes up a table in which new customers with high bills and short plans tend to leave. */
export async function writeCustomers(file: string, count: number): Promise<void> {
  const draws = tf.random.uniform([count, 4]).array() as number[][];
  const lines = draws.map(([age, cost, kind, luck]) => {
    const [months, bill] = [Math.ceil(age * 60), 20 + cost * 80];
    const [plan, risk] = RISK_BY_PLAN[Math.floor(kind * RISK_BY_PLAN.length)];
    const odds = Math.exp(risk + (bill - 60) / 15 - (months - 30) / 10);
    return [months, bill.toFixed(2), plan, Number(luck < odds / (1 + odds))].join(',');
  });
  await tf.io.gfile.write(file, ['Months,Bill,Plan,Left', ...lines].join('\n'));
}
