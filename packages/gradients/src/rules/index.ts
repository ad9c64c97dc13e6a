// Rules for named ops. An op with none here gets the gradient of its expansion.
import './array.ts';
import './linalg.ts';
import './lists.ts';
import './math.ts';
import './nn.ts';
import './quantization.ts';
import './random.ts';
import './strings.ts';
import './attention.ts';
