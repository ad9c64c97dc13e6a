// Runs one scenario in a loop that never disposes or yields, and prints what it cost in megabytes.
import { log } from 'node:console';
import process from 'node:process';
import * as tf from 'tensorloom';

const MB = 2 ** 20;

function forget(kept) {
  const x = tf.ones([MB / 4]);
  const recent = [];
  for (let i = 0; i < 100_000; i++) {
    recent.push(x.add(x));
    if (recent.length > kept) recent.shift();
  }
  return { resident: process.resourceUsage().maxRSS / 1024 };
}

function train() {
  const weights = Array.from({ length: 6 }, () => new tf.Variable(tf.random.normal([128, 128], { stddev: 0.1 })));
  const x = tf.random.normal([8192, 128]);
  const step = (onRecorded) => {
    const tape = new tf.GradientTape();
    const loss = tape.record(() =>
      weights
        .reduce((y, w) => y.matmul(w).add(0.1).tanh(), x)
        .square()
        .reduceMean(),
    );
    onRecorded?.();
    tape.gradient(loss, weights).forEach((gradient, i) => weights[i].assignSub(gradient.multiply(0.01)));
  };
  // What is reachable once the forward pass is over: the least that any step must hold.
  let live;
  step(() => (live = tf.memory({ collect: true, resetPeak: true }).liveBytes));
  const before = process.memoryUsage().rss - live;
  for (let i = 0; i < 150; i++) step();
  return {
    live: live / MB,
    peak: tf.memory().peakBytes / MB,
    resident: process.resourceUsage().maxRSS / 1024 - before / MB,
  };
}

function decode() {
  const file = tf.image.encodeJpeg(tf.zeros([480, 640, 3], { dtype: 'uint8' }));
  for (let i = 0; i < 500; i++) tf.image.encodePng(tf.image.decodeJpeg(file));
  return { resident: process.resourceUsage().maxRSS / 1024 };
}

const scenarios = { forget: () => forget(0), keep: () => forget(50), train, decode };
log(JSON.stringify(scenarios[process.argv[2]]()));
