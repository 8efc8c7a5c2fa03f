import assert from 'node:assert/strict';
import fc from 'fast-check';
import { clean } from '../../../src/core/text/clean';
import { redact } from '../../../src/core/text/redact';

const SECRET = 'hunter2xyz';
const token = (prefix, length) => prefix + SECRET + 'a'.repeat(length);

describe('redaction', () => {
  it('hides secrets by their shape or their context', () => {
    for (const text of [
      token('sk-proj-', 30),
      token('ghp_', 26),
      token('xoxb-', 20),
      `eyJhbGciOiJIUzI1NiJ9.${SECRET}.sig`,
      ...['PASSWORD', 'PASS', 'PW', 'PWD', 'KEY', 'PAT', 'DSN'].map((name) => `DB_${name}=${SECRET} make`),
      `export STRIPE_KEY="${SECRET} and more"`,
      `{"apiKey": "${SECRET}"}`,
      `{\\"token\\":\\"${SECRET}\\"}`,
      `deploy --token ${SECRET}`,
      `curl -H "Authorization: Bearer ${SECRET}"`,
      `curl -u me:${SECRET} https://example.com`,
      `postgres://app:${SECRET}@db/shop`,
      `mysql -u root -p${SECRET} shop`,
      `docker login -u me -p ${SECRET}`,
      `https://example.com/a?key=${SECRET}`,
      `-----BEGIN RSA PRIVATE KEY-----\n${SECRET}\n-----END RSA PRIVATE KEY-----`,
      `the password is ${SECRET}`,
      `Zq8vT3mK${SECRET}Xw5Lp9RbY2nC7Hd4`,
    ]) {
      assert.doesNotMatch(redact(text), /hunter2/, text);
    }
  });

  it('leaves commands, paths, hashes and errors as they are', () => {
    for (const text of [
      'git show 75950756b36f7f8eee2029b1b5b3c0b3591c87e7',
      'src/components/shared/ContextFilesBrowserModal2/index.tsx',
      'GITHUB_TOKEN=$TOKEN gh pr list --json=title',
      'SyntaxError: Unexpected token: else',
      'mkdir -p build && pip install scikit-learn',
    ]) {
      assert.equal(redact(text), text);
    }
  });

  it('hides bare hex beside a word for a credential, and no commit or checksum', () => {
    const hex = '75950756b36f7f8eee2029b1b5b3c0b3591c87e7';
    for (const text of [
      `Using API key ${hex}`,
      `Your access token is ${hex}.`,
      `Invalid token '${hex.toUpperCase()}'`,
      `The secret for staging is \`${hex}\``,
      `Your new API key:\n  ${hex}`,
      `| client secret | ${hex} |`,
      `DD_API_KEY ${hex.slice(0, 32)}`,
      `<token>${hex}</token>`,
      `wandb login ${hex}`,
      `git clone https://${hex}@example.com/shop.git`,
      'api key 75950756-b36f-7f8e-ee20-29b1b5b3c0b3',
    ])
      assert.doesNotMatch(redact(text), /7595|c0b3/i, text);
    for (const text of [
      `${hex} Refresh the token\n${hex} Rotate the API key`,
      `git checkout -b fix/token ${hex}`,
      `The token was added in ${hex}`,
      `${hex}  secret\n${hex}  token.txt`,
      `Cache restored from key ${hex}`,
      `image@sha256:${hex}`,
    ])
      assert.equal(redact(text), text);
  });

  it('keeps no part of a secret wherever a long text is cut', () => {
    const property = fc.property(fc.nat(300), fc.nat(300), fc.constantFrom(' ', '\n'), (before, after, gap) => {
      const text = `${`w${gap}`.repeat(before)}Authorization: Bearer ${SECRET}${`${gap}w`.repeat(after)}`;
      return !/hun|xyz/.test(clean(text, 200));
    });
    fc.assert(property, { seed: 1, numRuns: 2000 });
  });
});
