<template><span hidden></span></template>
<script>
// Keeps the tab's token, the address bar and the browser's history. Solara's router is kept out of it, since that
// would start the page anew at each step.
const TOKEN = "nnagents tab", CHANCES = 3; // looks at which the server is there, before the page is loaded again
const here = () => location.pathname.slice(window.solara.rootPath.length) + location.search + location.hash;

module.exports = {
  async mounted() {
    window.solara.forceRefresh = true; // where it would ask for a reload: the workspace outlives that
    window.addEventListener("popstate", this.stepped, true);
    window.addEventListener("beforeunload", this.enterText);
    this.missed = 0;
    this.watchdog = setInterval(this.comeBack, 2000);
    this.others = new BroadcastChannel(TOKEN);
    let token = sessionStorage.getItem(TOKEN), how = performance.getEntriesByType("navigation")[0].type;
    if (token && how !== "reload" && (await this.isInUse(token))) [token, how] = [null, "navigate"];
    this.others.onmessage = ({ data }) => data.asked === this.token && this.others.postMessage({ used: this.token });
    this.arrived({ token, address: here(), isLink: how === "navigate" });
  },
  beforeDestroy() {
    window.removeEventListener("popstate", this.stepped, true);
    window.removeEventListener("beforeunload", this.enterText);
    clearInterval(this.watchdog);
    this.others.close();
  },
  watch: {
    place() {
      const { token, address, visits } = JSON.parse(this.place), url = window.solara.rootPath + address;
      const isSamePage = new URL(url, location.href).pathname === location.pathname;
      sessionStorage.setItem(TOKEN, (this.token = token));
      if (visits > this.visits) history.pushState(null, "", url);
      else if (isSamePage || this.visits === undefined || location.pathname === `${window.solara.rootPath}/`) history.replaceState(null, "", url);
      this.visits = visits;
    },
  },
  methods: {
    // A duplicated tab starts with a copy of the first one's token.
    isInUse(token) {
      return new Promise((answer) => {
        this.others.onmessage = ({ data }) => data.used === token && answer(true);
        this.others.postMessage({ asked: token });
        setTimeout(answer, 150, false);
      });
    },
    // Leaving a box sends what was typed in it.
    enterText() { document.activeElement.blur(); },
    stepped(event) {
      event.stopImmediatePropagation();
      this.enterText();
      this.moved(here());
    },
    // Jupyter's client pauses for up to half a minute between its tries to reconnect, and in the end gives up.
    async comeBack() {
      const status = window.solara.debug.connectionStatus, isTyping = document.activeElement.type === "text";
      const isAway = status === "disconnected" || (status === "connecting" && !isTyping); // a reload would lose the text
      const answer = isAway && (await fetch(`${window.solara.rootPath}/readyz`).catch(() => ({})));
      this.missed = answer.ok ? this.missed + 1 : 0;
      if (this.missed >= CHANCES) location.reload();
    },
  },
};
</script>
