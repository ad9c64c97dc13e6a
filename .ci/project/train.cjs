const tf = require('tensorloom');
const runJob = require('./job.cjs');

runJob(tf);
