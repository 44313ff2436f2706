package org.shardscope.app.bulk.load;

/** Why a cell or a row cannot be stored as it is, as a clause. A file may have millions, so it has no stack trace. */
final class BadValue extends Exception {
    private static final long serialVersionUID = 1;

    BadValue(String clause) {
        super(clause, null, false, false);
    }

    static void unless(boolean fits, String clause) throws BadValue {
        if (!fits) {
            throw new BadValue(clause);
        }
    }
}
