package org.shardscope.engine.gateway.session;

import java.util.Locale;
import org.jspecify.annotations.Nullable;
import org.shardscope.engine.gateway.shard.Failures;
import org.shardscope.engine.gateway.shard.TransactionMode;
import org.shardscope.engine.gateway.shard.TransactionOptions;
import org.shardscope.engine.plan.context.Store;
import org.shardscope.engine.plan.vitess.VitessVersion;
import org.shardscope.engine.sql.Expression.Literal;

/** The gateway's own variables that SET GLOBAL may change. New sessions start with them, until the gateway stops. */
final class GlobalVariables {
    volatile Store store = Store.AUTO;
    volatile TransactionMode transactionMode = TransactionOptions.DEFAULT.mode();

    volatile @Nullable VitessVersion compatibility;

    /** Null for any other variable. */
    @Nullable
    Literal valueOf(String name) {
        return switch (name) {
            case "store" -> Literal.string(store.toString());
            case "transaction_mode" -> Literal.string(transactionMode.name());
            case "compatibility" -> shown(compatibility);
            default -> null;
        };
    }

    /** Checks a value, and returns the action that sets it. A null value is DEFAULT. */
    Runnable setter(String name, @Nullable String value) {
        if (name.equals("store")) {
            Store chosen = value == null ? Store.AUTO : Store.parse(value);
            return () -> store = chosen;
        }
        if (name.equals("compatibility")) {
            VitessVersion chosen = parseCompatibility(value, null);
            return () -> compatibility = chosen;
        }
        TransactionMode mode = parseMode(value, TransactionOptions.DEFAULT.mode());
        return () -> transactionMode = mode;
    }

    static Literal shown(@Nullable VitessVersion compatibility) {
        return Literal.string(
                compatibility == null
                        ? "off"
                        : compatibility == VitessVersion.LATEST ? "vitess" : compatibility.toString());
    }

    static @Nullable VitessVersion parseCompatibility(@Nullable String value, @Nullable VitessVersion unspecified) {
        return value == null ? unspecified : value.equalsIgnoreCase("off") ? null : VitessVersion.parse(value);
    }

    static TransactionMode parseMode(@Nullable String value, TransactionMode unspecified) {
        String word = value == null ? "UNSPECIFIED" : value.toUpperCase(Locale.ROOT);
        return switch (word) {
            case "SINGLE", "MULTI", "TWOPC" -> TransactionMode.valueOf(word);
            case "UNSPECIFIED" -> unspecified;
            default -> throw Failures.wrongValue("transaction_mode", value);
        };
    }
}
