// Loaded ahead of afk, so that its clock starts at STAND_IN_NOW.
const offset = Date.parse(process.env.STAND_IN_NOW) - Date.now();
const realNow = Date.now;

globalThis.Date = class extends Date {
  constructor(...given) {
    super(...(given.length > 0 ? given : [realNow() + offset]));
  }

  static now() {
    return realNow() + offset;
  }
};
