package org.shardscope.engine.plan.vitess;

/**
 * Something that will not carry over to Vitess.
 *
 * @param rule lower-case words between dashes. Baselines store it, so it never changes
 * @param cause whole sentences that name the part at fault
 * @param remedy whole sentences
 */
public record VitessFinding(Kind kind, String rule, String cause, String remedy) {
    public enum Kind {
        /** Vitess gives an error. */
        REFUSED("VitessWouldRefuse"),
        /** Vitess can silently do otherwise than one server. */
        MAY_DIFFER("VitessMayDiffer");

        private final String planKey;

        Kind(String planKey) {
            this.planKey = planKey;
        }

        /** The key on a plan's root. */
        public String planKey() {
            return planKey;
        }
    }

    public boolean refused() {
        return kind == Kind.REFUSED;
    }

    @Override
    public String toString() {
        return "%s %s [%s]".formatted(cause, remedy, rule);
    }
}
