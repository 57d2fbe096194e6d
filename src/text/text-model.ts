import { realpath } from 'node:fs/promises';
import { isAbsolute } from 'node:path';
import type { BackendModel, Token } from '../core/backend.js';
import { messageOf } from '../core/errors.js';
import type { Logger } from '../core/logger.js';
import type { HubSettings, ServingSettings } from '../core/settings.js';
import { type ChatTemplate, createChatTemplate } from './chat-template.js';
import { CompiledTemplate } from './compiled-template.js';
import { fetchFromHub, isHubId } from './hub.js';
import { findFolder, type ModelFiles, readModelFiles, type TokenizerHint } from './model-files.js';
import { FOLDER_FILES, readTokenizerFolder, type TokenizerFolder } from './tokenizer-folder.js';
import type { Tokenizer } from './tokenizer.js';

/** All that the gateway knows about a model's text. */
export interface TextModel {
  readonly tokenizer?: Tokenizer;
  /** For the log: where the tokenizer is and why there, or why there is none. */
  readonly tokenizerSource?: string;
  readonly template?: ChatTemplate;
  /** The one that ends a chat turn comes first. */
  readonly endTokens: readonly Token[];
  readonly contextLength?: number;
  readonly contextSource?: string;
  /** The engine's `max_input_len`, where it binds. */
  readonly maxPromptTokens?: number;
  readonly engineBatchSize?: number;
  /** The engine's, which is the width of a bias tensor. */
  readonly vocabularySize?: number;
  readonly loraNames: readonly string[];
}

type Model = Pick<BackendModel, 'name' | 'engine' | 'paths'>;

interface FoundTokenizer {
  readonly folder?: TokenizerFolder;
  readonly source?: string;
}

/** Settings come first, then the model's own files, then the tokenizer that its config names. */
export class TextModelLoader {
  /** By real path or hub id: one entry for each tokenizer that a served model has named. */
  readonly #folders = new Map<string, Promise<TokenizerFolder>>();

  constructor(
    private readonly hub: HubSettings,
    private readonly logger: Logger,
  ) {}

  /** Rejects only for a tokenizer or template that the settings name. */
  async load(settings: ServingSettings, model: Model): Promise<TextModel> {
    const files = await readModelFiles(settings.modelRepository, model).catch(
      (error: unknown): ModelFiles => {
        this.logger.warn(
          { model: model.name, reason: messageOf(error) },
          "The model's own files cannot be read",
        );
        return {};
      },
    );
    const { folder, source } = settings.tokenizer
      ? await this.#configured(settings.tokenizer)
      : await this.#inferred(files, model, settings.modelRepository);
    const { plain, forTools } = this.#templates(settings, folder, model);
    const turnEnd = plain && folder?.specialTokenAtStartOf(plain.afterAnswer().trimStart());
    const otherEnds = folder?.endTokens.filter(({ id }) => id !== turnEnd?.id) ?? [];
    const context = settings.contextLength
      ? { tokens: settings.contextLength, source: 'the configuration' }
      : (files.context ?? folder?.context);
    return {
      tokenizer: folder?.tokenizer,
      tokenizerSource: source,
      template: plain && createChatTemplate(plain, forTools),
      endTokens: turnEnd ? [turnEnd, ...otherEnds] : otherEnds,
      contextLength: context?.tokens,
      contextSource: context?.source,
      maxPromptTokens: files.maxPromptTokens,
      engineBatchSize: files.engineBatchSize,
      vocabularySize: files.vocabularySize ?? folder?.vocabularySize,
      loraNames: files.loraNames ?? [],
    };
  }

  async #configured(location: string): Promise<FoundTokenizer> {
    try {
      return { folder: await this.#open(location), source: `${location}, from the configuration` };
    } catch (cause) {
      throw new Error(`The tokenizer ${location} cannot be loaded: ${messageOf(cause)}`, { cause });
    }
  }

  async #inferred(
    files: ModelFiles,
    model: Model,
    repository: string | undefined,
  ): Promise<FoundTokenizer> {
    const hints = files.tokenizer ? [files.tokenizer] : [];
    const location = model.paths.tokenizerDirectory;
    if (location) hints.push({ location, source: "tokenizer_dir in the model's config" });
    const failures: string[] = [];
    for (const hint of hints) {
      try {
        const found = await locate(hint, repository);
        return { folder: await this.#open(found), source: `${found}, from ${hint.source}` };
      } catch (error) {
        failures.push(
          `${hint.location}, from ${hint.source}, cannot be loaded: ${messageOf(error)}`,
        );
      }
    }
    return failures.length > 0 ? { source: `none: ${failures.join(' ')}` } : {};
  }

  async #open(location: string): Promise<TokenizerFolder> {
    const key = isAbsolute(location) ? await realpath(location).catch(() => location) : location;
    let folder = this.#folders.get(key);
    if (!folder) {
      folder = isAbsolute(key)
        ? readTokenizerFolder(key)
        : fetchFromHub(key, this.hub, this.logger).then(readTokenizerFolder);
      this.#folders.set(key, folder);
      folder.catch(() => this.#folders.delete(key));
    }
    return folder;
  }

  #templates(
    { chatTemplate }: ServingSettings,
    folder: TokenizerFolder | undefined,
    model: Model,
  ): { plain?: CompiledTemplate; forTools?: CompiledTemplate } {
    const tokens = folder?.namedTokens ?? { bos_token: '', eos_token: '' };
    const compile = (source?: string) =>
      source ? new CompiledTemplate(source, tokens) : undefined;
    try {
      if (chatTemplate) return { plain: compile(chatTemplate) };
      return { plain: compile(folder?.template), forTools: compile(folder?.toolTemplate) };
    } catch (cause) {
      const reason = messageOf(cause);
      if (chatTemplate)
        throw new Error(`The configured chat template is not valid Jinja: ${reason}`, { cause });
      this.logger.warn(
        { model: model.name, reason },
        "The model's chat template cannot be parsed, so it cannot chat until 'chat_template' is set",
      );
      return {};
    }
  }
}

async function locate(
  { location, revision }: TokenizerHint,
  repository: string | undefined,
): Promise<string> {
  const folder = await findFolder(location, FOLDER_FILES.tokenizer, repository);
  if (folder) return folder;
  if (isHubId(location)) return revision ? `${location}@${revision}` : location;
  throw new Error('no tokenizer.json is readable there. Mount the folder, or pass --tokenizer.');
}
