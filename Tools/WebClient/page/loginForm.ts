import type { Login } from "../library/index.js";
import { element } from "./dom.js";
import { foldName } from "./knownNames.js";
import { recall, remember } from "./storage.js";

/** Asks for a name and a password. It remembers the last name and the last account's name, and never a password. */
export class LoginForm {
    private readonly form = element<HTMLFormElement>("login");
    private readonly name = element("name");
    private readonly password = element("password");
    private hasWarnedOfAccount = false;

    constructor(private readonly play: (login: Login) => void) {
        this.name.value ||= recall("sessionStorage", "name");
        this.form.oninput = () => {
            this.hasWarnedOfAccount = false;
            this.showWhoWillPlay();
        };
        this.form.onsubmit = (event) => {
            event.preventDefault();
            this.submit((event.submitter as HTMLButtonElement | null)?.value === "register");
        };
    }

    show(problem: string): void {
        this.form.hidden = false;
        element("problem").textContent = problem;
        this.showWhoWillPlay();
        this.name.focus();
    }

    /** The server has accepted the login, if there was one. */
    close({ method = "guest", name = "" }: Login = {}): void {
        this.form.hidden = true;
        this.password.value = "";
        this.hasWarnedOfAccount = false;
        if (name) remember("sessionStorage", "name", name);
        if (method !== "guest") remember("localStorage", "account", name);
    }

    // The server does not tell whether a name has an account, so the form says beforehand what no password means.
    private showWhoWillPlay(): void {
        const isGuest = this.password.value === "";
        element("play").textContent = isGuest ? "Play as a guest" : "Log in";
        element("guest-note").style.visibility = isGuest ? "visible" : "hidden";
    }

    private submit(registers: boolean): void {
        const [name, secret] = [this.name.value.trim(), this.password.value];
        const method = registers ? "register" : secret ? "password" : "guest";
        const isKnownAccount = name !== "" && foldName(name) === foldName(recall("localStorage", "account"));
        if (method === "guest" && isKnownAccount && !this.hasWarnedOfAccount) {
            this.hasWarnedOfAccount = true;
            element("problem").textContent = `${name} is an account. Type its password, or press again to be a guest.`;
            this.password.focus();
            return;
        }
        element("problem").textContent = "Connecting…";
        this.play({ method, name, secret });
    }
}
