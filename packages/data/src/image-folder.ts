import {
  attributeTo,
  checkOptions,
  constant,
  gfile,
  invalidArgument,
  type FilePath,
  type Tensor,
} from '@tensorloom/core';
import { image } from '@tensorloom/ops';
import { Dataset } from './dataset.ts';

export interface ImageFolderOptions {
  /** The height and width that every image is resized to. 256 by 256 by default. */
  readonly imageSize?: readonly [height: number, width: number];
  /** 1, 3 or 4. 3 by default. */
  readonly channels?: number;
  /** Whether each pass takes the files in a new order. True by default. */
  readonly shuffle?: boolean;
  readonly seed?: number;
}

export interface ImageFolder {
  /** Each image as float32 from 0 to 255, with the int32 index of its class. */
  readonly dataset: Dataset<[image: Tensor, label: Tensor]>;
  /** The names of the subfolders, sorted. */
  readonly classNames: string[];
}

const IMAGE_NAME = /^[^.].*\.(jpe?g|png|gif|bmp)$/i;
/** What systems, archivers and notebooks leave in a folder. */
const NOT_A_CLASS = /^(\.|__MACOSX$)/;
const FILES_AT_ONCE = 8;

async function imagesUnder(folder: string): Promise<string[]> {
  const paths: string[] = [];
  for await (const { path, directories, files } of gfile.walk(folder)) {
    directories.splice(0, Infinity, ...directories.filter((name) => !NOT_A_CLASS.test(name)));
    for (const name of files) if (IMAGE_NAME.test(name)) paths.push(gfile.join(path, name));
  }
  return paths;
}

/** The images of a folder that has a subfolder for each class. */
export async function imageFolder(folder: FilePath, options?: ImageFolderOptions): Promise<ImageFolder> {
  const given = checkOptions('imageFolder', options, ['imageSize', 'channels', 'shuffle', 'seed']);
  const { imageSize = [256, 256], channels = 3, shuffle = true, seed } = given;
  const classNames: string[] = [];
  const files: { path: string; label: number }[] = [];
  for (const name of await gfile.listdir(folder)) {
    if (NOT_A_CLASS.test(name) || !(await gfile.isDirectory(gfile.join(folder, name)))) continue;
    for (const path of await imagesUnder(gfile.join(folder, name))) files.push({ path, label: classNames.length });
    classNames.push(name);
  }
  if (files.length === 0) {
    const rule = 'the folder must have a subfolder of JPEG, PNG, GIF or BMP files for each class';
    throw invalidArgument(`${rule}, got none in '${String(folder)}'.`, 'imageFolder');
  }

  const load = async ({ path, label }: (typeof files)[number]): Promise<[Tensor, Tensor]> => {
    using contents = constant([await gfile.read(path)], { dtype: 'string', shape: [] });
    try {
      using pixels = image.decodeImage(contents, { channels, expandAnimations: false });
      return [image.resize(pixels, imageSize), constant(label, { dtype: 'int32' })];
    } catch (error) {
      throw attributeTo(path, error);
    }
  };
  const ordered = shuffle ? Dataset.from(files).shuffle(Infinity, { seed }) : Dataset.from(files);
  return { dataset: ordered.map(load, { concurrency: FILES_AT_ONCE }), classNames };
}
