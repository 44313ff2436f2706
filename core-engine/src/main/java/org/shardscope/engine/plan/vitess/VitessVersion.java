package org.shardscope.engine.plan.vitess;

import java.util.Locale;
import org.shardscope.engine.value.ErrorCode;
import org.shardscope.engine.value.SqlError;

/** The major versions of Vitess whose behaviour is known. */
public enum VitessVersion {
    V22,
    V23,
    V24;

    public static final VitessVersion LATEST = V24;

    /** Reads "23", "vitess23" or "vitess-23". A bare "vitess" is the latest. */
    public static VitessVersion parse(String name) {
        String word = name.toLowerCase(Locale.ROOT).replace("-", "").replace(" ", "");
        for (VitessVersion version : values()) {
            if (word.equals(version.toString())
                    || word.equals(Integer.toString(version.number()))
                    || (word.equals("vitess") && version == LATEST)) {
                return version;
            }
        }
        throw new SqlError(
                ErrorCode.WRONG_VALUE_FOR_VARIABLE,
                "'%s' is not a known Vitess. Choose vitess, vitess22, vitess23 or vitess24".formatted(name));
    }

    public int number() {
        return Integer.parseInt(name().substring(1));
    }

    public boolean isBefore(VitessVersion other) {
        return compareTo(other) < 0;
    }

    @Override
    public String toString() {
        return "vitess" + number();
    }
}
