import { MANIFOLD_STRIDE, STATE } from "trunnion/core";

/** A plugin with one fault, and the check that must catch it. */
export const broken = (check: string, fault: string, plugin) => ({ check, fault, plugin });

/** A plugin like `base`, with the methods that `change(inner, state, services, options)` gives in place of its own. */
export const altered = (base, change, facts = {}) => ({
  ...base,
  claims: {},
  ...facts,
  useClass: undefined,
  useFactory(services, options) {
    const inner = base.useClass ? services.resolve(base.useClass) : base.useFactory(services, options);
    const own = change(inner, services.resolve(STATE), services, options);
    return new Proxy(own, { get: (_, method) => own[method] ?? inner[method]?.bind(inner) });
  },
});

/** Calls `visit(columns, at, contact)` for each manifold of each active contact. */
export function eachManifold(state, visit) {
  for (let i = 0; i < state.activeContacts.count; i++) {
    const contact = state.activeContacts.columns.row[i];
    const { columns } = state.manifolds;
    for (let row = state.contacts.columns.manifold[contact]; row >= 0; row = columns.next[row * MANIFOLD_STRIDE]) {
      visit(columns, row * MANIFOLD_STRIDE, contact);
    }
  }
}
