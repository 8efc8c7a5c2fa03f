// A real, very small chat model, served on loopback by llama.cpp.
import { spawn } from 'node:child_process';
import { existsSync, mkdirSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { DOWNLOADS, fromCondaForge } from './editorInstall';

const MODEL = 'HuggingFaceTB/SmolLM2-135M-Instruct';
const GGUF = join(DOWNLOADS, 'small-model.gguf');

async function download(file) {
  const response = await fetch(`${process.env.HF_ENDPOINT ?? 'https://huggingface.co'}/${MODEL}/resolve/main/${file}`);
  if (!response.ok) throw new Error(`${MODEL}/${file}: HTTP ${response.status}`);
  return Buffer.from(await response.arrayBuffer());
}

const number = (method, bytes) => (value) => {
  const buffer = Buffer.alloc(bytes);
  buffer[method](bytes === 8 ? BigInt(value) : value);
  return buffer;
};
const [u32, u64, f32] = [number('writeUInt32LE', 4), number('writeBigUInt64LE', 8), number('writeFloatLE', 4)];
const text = (value) => Buffer.concat([u64(Buffer.byteLength(value)), Buffer.from(value)]);
const TYPES = { whole: [4, u32], signed: [5, u32], real: [6, f32], text: [8, text] };
const padded = (bytes) => Buffer.concat([bytes, Buffer.alloc(-bytes.length & 31)]);

function field([key, type, value]) {
  const [code, write] = TYPES[type];
  const body = Array.isArray(value)
    ? [u32(9), u32(code), u64(value.length), Buffer.concat(value.map(write))]
    : [u32(code), write(value)];
  return Buffer.concat([text(key), ...body]);
}

const NAMES = {
  embed_tokens: 'token_embd',
  norm: 'output_norm',
  input_layernorm: 'attn_norm',
  post_attention_layernorm: 'ffn_norm',
  q_proj: 'attn_q',
  k_proj: 'attn_k',
  v_proj: 'attn_v',
  o_proj: 'attn_output',
  gate_proj: 'ffn_gate',
  up_proj: 'ffn_up',
  down_proj: 'ffn_down',
};

/** llama.cpp rotates neighbouring rows of a head, where the original rotates its two halves. */
function interleaved(data, [rows, columns], headSize) {
  const source = (row) => row - (row % headSize) + ((row % headSize) >> 1) + (row % 2) * (headSize / 2);
  return Buffer.concat(
    Array.from({ length: rows }, (_, row) => data.subarray(source(row) * columns * 2, (source(row) + 1) * columns * 2)),
  );
}

/** Its makers publish this model as bfloat16 safetensors, and llama.cpp reads only GGUF. */
async function convert() {
  const [config, tokenizer, chat] = await Promise.all(
    ['config.json', 'tokenizer.json', 'tokenizer_config.json'].map(async (file) => JSON.parse(await download(file))),
  );
  const weights = await download('model.safetensors');
  const start = 8 + Number(weights.readBigUInt64LE());
  const tensors = Object.entries(JSON.parse(weights.subarray(8, start)))
    .filter(([, { shape }]) => shape)
    .map(([key, { shape, data_offsets }]) => {
      const [, layer, part] = /(?:layers\.(\d+)\..*?)?(\w+)\.weight$/.exec(key);
      let data = weights.subarray(start + data_offsets[0], start + data_offsets[1]);
      if (/^[qk]_/.test(part)) data = interleaved(data, shape, config.hidden_size / config.num_attention_heads);
      if (shape.length === 1)
        data = Buffer.concat(Array.from({ length: shape[0] }, (_, i) => u32(data.readUInt16LE(2 * i) * 65536)));
      return {
        name: `${layer ? `blk.${layer}.` : ''}${NAMES[part]}.weight`,
        shape,
        type: shape.length === 1 ? 0 : 30,
        data: padded(data),
      };
    });
  const tokens = Object.entries(tokenizer.model.vocab)
    .sort((a, b) => a[1] - b[1])
    .map(([token]) => token);
  const fields = [
    ['general.architecture', 'text', 'llama'],
    ['llama.context_length', 'whole', config.max_position_embeddings],
    ['llama.embedding_length', 'whole', config.hidden_size],
    ['llama.block_count', 'whole', config.num_hidden_layers],
    ['llama.feed_forward_length', 'whole', config.intermediate_size],
    ['llama.attention.head_count', 'whole', config.num_attention_heads],
    ['llama.attention.head_count_kv', 'whole', config.num_key_value_heads],
    ['llama.attention.layer_norm_rms_epsilon', 'real', config.rms_norm_eps],
    ['llama.rope.freq_base', 'real', config.rope_theta],
    ['tokenizer.ggml.model', 'text', 'gpt2'],
    ['tokenizer.ggml.pre', 'text', 'smollm'],
    ['tokenizer.ggml.tokens', 'text', tokens],
    [
      'tokenizer.ggml.token_type',
      'signed',
      tokens.map((_, id) => (tokenizer.added_tokens.some((added) => added.id === id) ? 3 : 1)),
    ],
    ['tokenizer.ggml.merges', 'text', tokenizer.model.merges.map((merge) => [merge].flat().join(' '))],
    ['tokenizer.ggml.bos_token_id', 'whole', config.bos_token_id],
    ['tokenizer.ggml.eos_token_id', 'whole', config.eos_token_id],
    ['tokenizer.chat_template', 'text', chat.chat_template],
  ];
  let offset = 0;
  const directory = tensors.flatMap(({ name, shape, type, data }) => [
    text(name),
    u32(shape.length),
    ...shape.toReversed().map(u64),
    u32(type),
    u64((offset += data.length) - data.length),
  ]);
  const head = Buffer.concat([
    Buffer.from('GGUF'),
    u32(3),
    u64(tensors.length),
    u64(fields.length),
    ...fields.map(field),
    ...directory,
  ]);
  mkdirSync(DOWNLOADS, { recursive: true });
  writeFileSync(`${GGUF}.part`, Buffer.concat([padded(head), ...tensors.map(({ data }) => data)]));
  renameSync(`${GGUF}.part`, GGUF);
}

export async function serveSmallModel(port) {
  const program = fromCondaForge(join(DOWNLOADS, 'llama'), 'llama.cpp=*=cpu*', 'bin/llama-server');
  if (!existsSync(GGUF)) await convert();
  // Left to itself, a model this small repeats one phrase until it is cut off.
  const sampling = ['--seed', '1', '--temp', '0.2', '--repeat-penalty', '1.3'];
  const server = spawn(
    program,
    [
      '--model',
      GGUF,
      '--host',
      '127.0.0.1',
      '--port',
      String(port),
      '--ctx-size',
      '4096',
      '--parallel',
      '1',
      '--offline',
      ...sampling,
    ],
    { stdio: 'ignore' },
  );
  process.on('exit', () => server.kill('SIGKILL'));
  return server;
}
