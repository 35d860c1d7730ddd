// The Action's inputs as a call of rollout-replay.

/** The inputs that each command takes, beside the common ones. The first few, in `chosenBy`, select it. */
const COMMANDS = {
  record: {
    chosenBy: ['run', 'for'],
    takes: ['image', 'namespace', 'only-in', 'soak', 'timeout', 'allow-no-change', 'fail-fast'],
  },
  check: { chosenBy: ['files'], takes: ['spec', 'namespace'] },
  verify: { chosenBy: ['verify'], takes: [] },
};
const COMMON = ['argo-version', 'args'];

/** These are the flags of the same name. One that is not a switch is given once for each line. */
const FLAGS = ['for', 'image', 'namespace', 'only-in', 'soak', 'timeout', 'spec', 'argo-version'];
const SWITCHES = ['allow-no-change', 'fail-fast'];

const GATE_DEFAULTS = { timeout: '30m', 'allow-no-change': 'true', 'fail-fast': 'true' };

const linesOf = (text = '') => text.split(/\r?\n/).filter((line) => line.trim());

function commandOf(given) {
  const names = Object.keys(given);
  // With --db, check needs no file.
  if (names.join() === 'args') return 'check';
  const [command, { chosenBy, takes } = {}] =
    Object.entries(COMMANDS).find(([, { chosenBy }]) => chosenBy.some((name) => names.includes(name))) ?? [];
  if (!command) throw new Error('Give the input run, to deploy and judge that, or files, to judge records.');
  const idle = names.find((name) => ![...chosenBy, ...takes, ...COMMON].includes(name));
  if (idle)
    throw new Error(
      `The input ${idle} does not go with ${chosenBy.find((name) => names.includes(name))}. Leave one out.`,
    );
  return command;
}

function isOn(name, value = 'false') {
  if (!/^(true|false)$/i.test(value)) throw new Error(`The input ${name} must be true or false.`);
  return value.toLowerCase() === 'true';
}

export function argumentsOf(inputs, { report, recording }) {
  const given = Object.fromEntries(Object.entries(inputs).filter(([, value]) => value.trim()));
  const command = commandOf(given);
  const values = command === 'record' ? { ...GATE_DEFAULTS, ...given } : given;
  return [
    command,
    ...(command === 'record' ? ['--check', `--out=${recording}`] : []),
    '--format=github',
    `--output=json=${report}`,
    ...SWITCHES.filter((name) => isOn(name, values[name])).map((name) => `--${name}`),
    ...FLAGS.flatMap((name) => linesOf(values[name]).map((line) => `--${name}=${line}`)),
    ...linesOf(values.args),
    '--',
    // As in a step of its own, the script stops at the first command that fails.
    ...(values.run ? ['bash', '-eo', 'pipefail', '-c', values.run] : linesOf(values.files ?? values.verify)),
  ];
}
