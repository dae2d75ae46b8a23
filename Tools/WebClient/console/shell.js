// The frame around every screen: the top bar, the banner, and the choice of screen by the address.
/** @import {Api} from "./api.js" */
/** @import {IconName} from "./icons.js" */
/** @import {Context, Overview} from "./types.js" */
import { announce, toggleDraining } from "./actions.js";
import { linkTo, readAddress } from "./address.js";
import { el, patch } from "./dom.js";
import { messageOf } from "./format.js";
import { icon } from "./icons.js";
import { overviewScreen } from "./overviewScreen.js";
import { playersScreen } from "./playersScreen.js";
import { playgroundScreen } from "./playgroundScreen.js";
import { profilerScreen, slowestRoomScreen } from "./profilerScreen.js";
import { replayScreen } from "./replayScreen.js";
import { replaysScreen } from "./replaysScreen.js";
import { roomScreen } from "./roomScreen.js";
import { roomsScreen } from "./roomsScreen.js";
import { TestPlayer } from "./testPlayer.js";
import { Vitals } from "./vitals.js";
import { badge, button, emptyState, iconButton } from "./widgets.js";

/**
 * @typedef {object} Section
 * @property {IconName} name Of its icon, and in the address.
 * @property {string} title
 * @property {(context: Context) => HTMLElement} screen For #/NAME.
 * @property {(context: Context, id: string) => HTMLElement} [itemScreen] For #/NAME/ID.
 */

/** @type {Section[]} */
const SECTIONS = [
    { name: "overview", title: "Overview", screen: overviewScreen },
    { name: "players", title: "Players", screen: playersScreen },
    { name: "rooms", title: "Rooms", screen: roomsScreen, itemScreen: roomScreen },
    { name: "profiler", title: "Profiler", screen: slowestRoomScreen, itemScreen: profilerScreen },
    { name: "playground", title: "Playground", screen: playgroundScreen },
    { name: "replays", title: "Replays", screen: replaysScreen, itemScreen: replayScreen },
];

/** @param {Api} api @param {Overview} overview @param {AbortSignal} signal @param {() => void} signOut */
export function shell(api, overview, signal, signOut) {
    const vitals = new Vitals(api, overview, signal);
    const testPlayer = new TestPlayer(api, signal);
    const brand = el("div", "brand");
    const nav = el("nav", { "aria-label": "Screens" });
    const tools = el("div", "tools");
    const banner = el("p", { class: "banner", role: "alert" });
    const main = el("main", { tabindex: -1 });

    vitals.watch(() => {
        const { game, version, draining } = vitals.overview;
        const logo = el("img", { src: "icon.svg", alt: "", width: 24, height: 24 });
        patch(brand, logo, el("strong", { title: `Tickroom ${version}` }, game), stateBadge(vitals));
        patch(
            tools,
            button("Announce", () => announce(api), { icon: "announce" }),
            button(draining ? "Stop draining" : "Drain", () => toggleDraining(api, vitals), { icon: "drain" }),
            iconButton("signOut", "Sign out", signOut),
        );
        const isAway = vitals.failure !== undefined;
        patch(banner, isAway && `${messageOf(vitals.failure)}. The console goes on by itself when the server is back.`);
    }, signal);

    let visit = new AbortController();
    const showScreen = () => {
        visit.abort();
        visit = new AbortController();
        const { parts, query } = readAddress();
        const [name, id] = parts;
        const section = SECTIONS.find((candidate) => candidate.name === (name || "overview"));
        const context = { api, vitals, testPlayer, query, signal: visit.signal };
        const screen = id ? section?.itemScreen?.(context, id) : section?.screen(context);
        main.replaceChildren(screen ?? emptyState("There is no such screen", "Choose one from the bar above."));
        main.scrollTop = 0;
        patch(nav, ...SECTIONS.map((each) => navLink(each, each === section)));
        document.title = [id, section?.title, vitals.overview.game].filter(Boolean).join(" · ");
        // The link that was followed has gone with the old screen.
        if (document.activeElement === document.body) main.focus();
    };
    addEventListener("hashchange", showScreen, { signal });
    signal.addEventListener("abort", () => visit.abort());
    showScreen();

    return el("div", "shell", el("header", "top-bar", brand, nav, tools), banner, main);
}

/** @param {Section} section @param {boolean} isCurrent */
function navLink({ name, title }, isCurrent) {
    return el("a", { href: linkTo([name]), "aria-current": isCurrent && "page" }, icon(name), title);
}

/** @param {Vitals} vitals */
function stateBadge(vitals) {
    if (vitals.failure !== undefined) return badge("Away", "bad");
    return vitals.overview.draining ? badge("Draining", "warn") : badge("Serving", "good");
}
