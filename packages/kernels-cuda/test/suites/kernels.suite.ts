import '../../../kernels-cpu/test/kernels/best.test.ts';
