package org.shardscope.engine.gateway.shard;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.shardscope.engine.value.ErrorCode;
import org.shardscope.engine.value.SqlError;

/**
 * A transaction's savepoints, the client's and those that make a statement atomic. A shard learns of one only just
 * before it next writes, and knows it by its position, so a later savepoint in that position replaces it.
 */
final class Savepoints {
    private static final class Savepoint {
        @Nullable
        String name;

        final List<Branch> setOn = new ArrayList<>();
    }

    private final List<Savepoint> stack = new ArrayList<>();

    /** Returns the new savepoint's position. One of the same name is forgotten. */
    int add(@Nullable String name) {
        for (Savepoint older : stack) {
            if (name != null && name.equalsIgnoreCase(older.name)) {
                older.name = null;
            }
        }
        while (name != null && !stack.isEmpty() && stack.getLast().name == null) {
            stack.removeLast();
        }
        Savepoint savepoint = new Savepoint();
        savepoint.name = name;
        stack.add(savepoint);
        return stack.size() - 1;
    }

    int find(String name) {
        for (int position = 0; position < stack.size(); position++) {
            if (name.equalsIgnoreCase(stack.get(position).name)) {
                return position;
            }
        }
        throw unknown(name);
    }

    static SqlError unknown(String name) {
        return new SqlError(ErrorCode.NO_SUCH_SAVEPOINT, "SAVEPOINT " + name + " does not exist");
    }

    void beforeWrite(Branch branch) {
        int position = stack.size();
        while (position > 0 && !stack.get(position - 1).setOn.contains(branch)) {
            position--;
        }
        for (; position < stack.size(); position++) {
            branch.post("SAVEPOINT s" + position);
            stack.get(position).setOn.add(branch);
        }
    }

    /** Undoes all that came after the savepoint, which itself stays. A branch that cannot is lost. */
    void rollBackTo(int position) {
        release(position + 1);
        Coordinator.onAll(stack.get(position).setOn, "ROLLBACK TO SAVEPOINT s" + position);
    }

    /** Forgets the savepoint and all later ones. */
    void release(int position) {
        stack.subList(position, stack.size()).clear();
    }
}
