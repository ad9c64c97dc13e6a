"""The workloads of keras_models.py in PyTorch's own idiom, so that PyTorch is timed at its best."""

import torch
from torch import nn
from torch.nn import functional as F


def images(*shape):
    return torch.randn(shape).contiguous(memory_format=torch.channels_last)


def adam(model):
    return torch.optim.Adam(model.parameters(), fused=True)


def conv_bn(source, width, size, stride=1, groups=1):
    return nn.Sequential(
        nn.Conv2d(source, width, size, stride, size // 2, groups=groups, bias=False), nn.BatchNorm2d(width)
    )


def classifier(width, classes):
    return nn.Sequential(nn.AdaptiveAvgPool2d(1), nn.Flatten(), nn.Linear(width, classes))


class Residual(nn.Module):
    def __init__(self, body, shortcut=None):
        super().__init__()
        self.body, self.shortcut = nn.Sequential(*body), shortcut or nn.Identity()

    def forward(self, x):
        return self.body(x) + self.shortcut(x)


class Attention(nn.Module):
    def __init__(self, width, heads, causal):
        super().__init__()
        self.qkv, self.out, self.heads, self.causal = (
            nn.Linear(width, 3 * width),
            nn.Linear(width, width),
            heads,
            causal,
        )

    def forward(self, x):
        q, k, v = self.qkv(x).unflatten(-1, (3, self.heads, -1)).permute(2, 0, 3, 1, 4)
        return self.out(F.scaled_dot_product_attention(q, k, v, is_causal=self.causal).transpose(1, 2).flatten(2))


class LastState(nn.LSTM):
    def forward(self, x):
        return super().forward(x)[0][:, -1]


def mlp():
    model = nn.Sequential(nn.Linear(784, 256), nn.ReLU(), nn.Linear(256, 128), nn.ReLU(), nn.Linear(128, 10))
    return model, torch.randn(128, 784), torch.randint(10, (128,)), adam(model)


def cnn():
    model = nn.Sequential(
        nn.Conv2d(1, 32, 3),
        nn.ReLU(),
        nn.MaxPool2d(2),
        nn.Conv2d(32, 64, 3),
        nn.ReLU(),
        nn.MaxPool2d(2),
        nn.Flatten(),
        nn.Dropout(0.5),
        nn.Linear(1600, 10),
    ).to(memory_format=torch.channels_last)
    return model, images(128, 1, 28, 28), torch.randint(10, (128,)), adam(model)


def resnet20():
    blocks, source = [conv_bn(3, 16, 3), nn.ReLU()], 16
    for width, stride in [(16, 1)] * 3 + [(32, 2), (32, 1), (32, 1), (64, 2), (64, 1), (64, 1)]:
        body = [conv_bn(source, width, 3, stride), nn.ReLU(), conv_bn(width, width, 3)]
        blocks += [Residual(body, conv_bn(source, width, 1, stride) if stride > 1 else None), nn.ReLU()]
        source = width
    model = nn.Sequential(*blocks, classifier(64, 10)).to(memory_format=torch.channels_last)
    return (
        model,
        images(64, 3, 32, 32),
        torch.randint(10, (64,)),
        torch.optim.SGD(model.parameters(), 0.01, 0.9, fused=True),
    )


def lstm():
    model = nn.Sequential(nn.Embedding(10000, 128), LastState(128, 128, batch_first=True), nn.Linear(128, 2))
    return model, torch.randint(10000, (32, 80)), torch.randint(2, (32,)), adam(model)


def transformer(vocabulary, width, heads, depth, causal):
    blocks = [nn.Embedding(vocabulary, width)]
    for _ in range(depth):
        blocks.append(Residual([nn.LayerNorm(width), Attention(width, heads, causal)]))
        blocks.append(
            Residual([nn.LayerNorm(width), nn.Linear(width, 4 * width), nn.GELU(), nn.Linear(4 * width, width)])
        )
    return nn.Sequential(*blocks, nn.LayerNorm(width))


def gpt():
    model = nn.Sequential(transformer(256, 128, 4, 4, causal=True), nn.Linear(128, 256))
    return (
        model,
        torch.randint(256, (16, 128)),
        torch.randint(256, (16, 128)),
        torch.optim.AdamW(model.parameters(), fused=True),
    )


def encoder():
    return transformer(30522, 384, 12, 6, causal=False), torch.randint(30522, (1, 128)), None, None


def mobilenet():
    blocks, source = [conv_bn(3, 32, 3, 2), nn.ReLU6()], 32
    for expansion, width, repeats, first_stride in [
        (1, 16, 1, 1),
        (6, 24, 2, 2),
        (6, 32, 3, 2),
        (6, 64, 4, 2),
        (6, 96, 3, 1),
        (6, 160, 3, 2),
        (6, 320, 1, 1),
    ]:
        for stride in [first_stride] + [1] * (repeats - 1):
            inner = source * expansion
            body = [conv_bn(source, inner, 1), nn.ReLU6()] if expansion > 1 else []
            body += [conv_bn(inner, inner, 3, stride, groups=inner), nn.ReLU6(), conv_bn(inner, width, 1)]
            blocks.append(Residual(body) if stride == 1 and source == width else nn.Sequential(*body))
            source = width
    model = nn.Sequential(*blocks, conv_bn(320, 1280, 1), nn.ReLU6(), classifier(1280, 1000), nn.Softmax(-1))
    return model.to(memory_format=torch.channels_last), images(1, 3, 224, 224), None, None


def resnet50():
    blocks, source = [conv_bn(3, 64, 7, 2), nn.ReLU(), nn.MaxPool2d(3, 2, 1)], 64
    for width, repeats, first_stride in [(64, 3, 1), (128, 4, 2), (256, 6, 2), (512, 3, 2)]:
        for stride in [first_stride] + [1] * (repeats - 1):
            body = [
                conv_bn(source, width, 1, stride),
                nn.ReLU(),
                conv_bn(width, width, 3),
                nn.ReLU(),
                conv_bn(width, 4 * width, 1),
            ]
            blocks += [
                Residual(body, conv_bn(source, 4 * width, 1, stride) if source != 4 * width else None),
                nn.ReLU(),
            ]
            source = 4 * width
    model = nn.Sequential(*blocks, classifier(2048, 1000), nn.Softmax(-1))
    return model.to(memory_format=torch.channels_last), images(1, 3, 224, 224), None, None


WORKLOADS = {f.__name__: f for f in (mlp, cnn, resnet20, lstm, gpt, encoder, mobilenet, resnet50)}
