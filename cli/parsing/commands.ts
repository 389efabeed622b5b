/** Each name is a module in `commands/`, loaded only when it runs, so that help is instant. */
export const COMMAND_GROUPS: Record<string, Record<string, string>> = {
  Start: {
    demo: "See the whole story on a throwaway server",
    serve: "Run the service on this machine, on embedded SQLite",
    init: "Make a key and a project, and write catchproof.json",
  },
  "Graders and judges": {
    check: "Test a grader or judge, and see what fools it",
    score: "A catch rate from two files, with no server",
    rank: "Order several judges by how they did on the same plants",
    seal: "Seal a plan and write the blind handout",
    submit: "Send scores and get the verdict",
    unblind: "Give real items' scores back under their own ids",
    plants: "Derive plants from your own good answers, or disclose missed ones",
    campaign: "Summarize judges' scores over scenarios",
  },
  "Test suites": {
    mutate: "Prove that the right tests fail for each mutation",
    repro: "Check that a test fails before a fix, for the stated reason, and passes after it",
    adaptation: "Decide on the runs of a self-healing test",
    read: "Show what is understood of another tool's report",
  },
  Runs: {
    verdict: "Show a run's verdict",
    close: "End a run as it stands, and reveal a withheld plan",
    send: "Send the evidence that was kept while the service was away",
    withdraw: "Mark a run as one not to rely on",
    runs: "List a project's runs",
    compare: "Compare two runs on the plants that they share",
    report: "Save a run's report as a file",
  },
  Proof: {
    bundle: "Save everything about a run in one file",
    verify: "Check a bundle offline and recompute its verdict",
    audit: "Replay a project's whole log",
  },
  Operate: {
    keys: "Add, list and revoke a project's keys",
    trust: "Let a repository's CI jobs sign in with no stored key",
    configure: "Set the branch that a project's badges follow",
    token: "Open a private project for reading, for a while",
    share: "Share one run or badge of a private project by a link",
    erase: "Erase a run's contents, keeping the log whole",
    export: "Freeze a project and save it, to move it to another deployment",
    import: "Load an exported project into a deployment",
    doctor: "Check a deployment and this machine's set-up",
    secrets: "Make a deployment's signing key and admin token",
    rotate: "Hand every log over to a deployment's new signing key",
  },
};

export const COMMANDS = new Map(Object.values(COMMAND_GROUPS).flatMap(Object.entries<string>));
