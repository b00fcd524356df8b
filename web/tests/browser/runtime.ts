import {
  execFile,
  spawn,
  type ChildProcess,
  type ChildProcessWithoutNullStreams,
} from "node:child_process";
import { once } from "node:events";
import {
  accessSync,
  constants,
  mkdtempSync,
  readdirSync,
  realpathSync,
  renameSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { connect, type Socket } from "node:net";
import { join, resolve } from "node:path";
import { setTimeout } from "node:timers/promises";
import { promisify } from "node:util";

/** The real `sidekicks` and the scripted agent, from the folder in `SIDEKICKS_BIN_DIR`. */
export function executables(): { sidekicks: string; agent: string } {
  const folder = process.env.SIDEKICKS_BIN_DIR;
  if (!folder) {
    throw new Error(
      "Set SIDEKICKS_BIN_DIR to the folder with sidekicks and examples/scripted-agent.",
    );
  }
  const found = {
    sidekicks: resolve(folder, "sidekicks"),
    agent: resolve(folder, "examples/scripted-agent"),
  };
  for (const path of Object.values(found)) accessSync(path, constants.X_OK);
  return found;
}

/** `sidekicks serve` in a scratch home, with an emptied environment. */
export class Runtime {
  // Under /tmp and not TMPDIR, which on a Mac is too long for a socket's path.
  readonly home = realpathSync(mkdtempSync("/tmp/sk-web-"));
  #environment = {
    HOME: this.home,
    PATH: "/usr/bin:/bin",
    SHELL: "/bin/sh",
    // The greeting must not ask whatever listens on these servers' usual ports.
    OLLAMA_HOST: "off",
    SIDEKICKS_LMSTUDIO_HOST: "off",
    // No test may download a real model, and this is no address.
    HF_ENDPOINT: "nowhere",
    SIDEKICKS_HOME: join(this.home, "data"),
    SIDEKICKS_CONFIG: join(this.home, "sidekicks.yaml"),
  };
  #process: ChildProcess | undefined;

  get environment(): Readonly<Record<string, string>> {
    return this.#environment;
  }

  /** Writes the configuration, in which `AGENT` is the scripted agent and `HOME` the home folder. */
  configure(yaml: string): void {
    const command = JSON.stringify(executables().agent);
    writeFileSync(
      this.#environment.SIDEKICKS_CONFIG,
      yaml.replaceAll("HOME", this.home).replaceAll("AGENT", command),
    );
  }

  /** Adds a variable to the environment that the runtime starts with. */
  setVariable(name: string, value: string): void {
    Object.assign(this.#environment, { [name]: value });
  }

  /** Starts the command line against this runtime, with pipes. */
  start(...words: string[]): ChildProcessWithoutNullStreams {
    return spawn(executables().sidekicks, words, { env: this.#environment });
  }

  /** Writes a file in the home folder. It may be run. */
  write(name: string, text: string): void {
    writeFileSync(join(this.home, name), text, { mode: 0o700 });
  }

  /** Moves the stopped `other`'s history into this data folder, under a name that sorts after this one's. */
  receiveInstance(other: Runtime): void {
    const theirs = join(other.#environment.SIDEKICKS_HOME, "instances");
    const place = join(this.#environment.SIDEKICKS_HOME, "instances", "other");
    renameSync(join(theirs, readdirSync(theirs)[0] ?? ""), place);
  }

  /** Cuts the stopped runtime's database to nothing. */
  emptyDatabase(): void {
    const instances = join(this.#environment.SIDEKICKS_HOME, "instances");
    writeFileSync(join(instances, readdirSync(instances)[0] ?? "", "store/db/db"), "");
  }

  /** A file for the scripted agent to wait for. */
  gate(name: string): string {
    return join(this.home, name);
  }

  /** Lets an agent that waits for the gate `name` go on. */
  openGate(name: string): void {
    writeFileSync(this.gate(name), "");
  }

  /** Connects to the socket, starting the runtime first if it is not running. */
  async connect(): Promise<Socket> {
    this.#process ??= spawn(executables().sidekicks, ["serve", "--tolerate-broken-config"], {
      env: this.#environment,
      stdio: "ignore",
    });
    const instances = join(this.#environment.SIDEKICKS_HOME, "instances");
    for (;;) {
      try {
        const socket = connect(join(instances, readdirSync(instances)[0] ?? "", "socket"));
        await once(socket, "connect");
        return socket;
      } catch (cause) {
        if (!this.#isRunning()) throw new Error("sidekicks serve exited", { cause });
        await setTimeout(20);
      }
    }
  }

  /** Connects to a runtime that something else has started. */
  async join(): Promise<Socket> {
    const instances = join(this.#environment.SIDEKICKS_HOME, "instances");
    const socket = connect(join(instances, readdirSync(instances)[0] ?? "", "socket"));
    await once(socket, "connect");
    return socket;
  }

  /** Runs the command line against this runtime, and returns what it printed. */
  async run(...words: string[]): Promise<string> {
    const running = promisify(execFile)(executables().sidekicks, words, { env: this.#environment });
    running.child.stdin?.end();
    return (await running).stdout;
  }

  async stop(signal: NodeJS.Signals): Promise<void> {
    if (this.#process && this.#isRunning()) {
      this.#process.kill(signal);
      await once(this.#process, "exit");
    }
    this.#process = undefined;
  }

  async remove(): Promise<void> {
    await this.stop("SIGTERM");
    rmSync(this.home, { recursive: true, maxRetries: 5 });
  }

  #isRunning(): boolean {
    return this.#process?.exitCode === null && this.#process.signalCode === null;
  }
}
