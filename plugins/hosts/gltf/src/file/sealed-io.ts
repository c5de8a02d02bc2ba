import { Logger, PlatformIO, Verbosity } from "@gltf-transform/core";

/** Stands for the bytes of every file that a glTF file refers to. */
export const NOT_FETCHED = new Uint8Array();

/** Gives glTF-Transform the one file and nothing that it refers to: left alone, it would follow any path. */
export class SealedIO extends PlatformIO {
  constructor(private readonly bytes = new Uint8Array()) {
    super();
    this.setLogger(new Logger(Verbosity.SILENT));
  }

  protected readURI(uri: string, type: "view"): Promise<Uint8Array<ArrayBuffer>>;
  protected readURI(uri: string, type: "text"): Promise<string>;
  protected async readURI(uri: string): Promise<Uint8Array | string> {
    return uri === "" ? this.bytes : NOT_FETCHED;
  }

  protected resolve(_base: string, path: string): string {
    return path;
  }

  protected dirname(): string {
    return "";
  }
}
