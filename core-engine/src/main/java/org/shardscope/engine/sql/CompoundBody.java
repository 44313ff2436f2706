package org.shardscope.engine.sql;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Follows the blocks of a stored program, inside which a semicolon does not end the statement. */
final class CompoundBody {
    private static final Set<String> ROUTINES = Keywords.words("procedure function trigger event");
    private static final Set<String> OTHER_OBJECTS =
            Keywords.words("table view index database schema user role sequence");
    private static final Set<String> BLOCKS = Keywords.words("if loop while repeat for case");
    private static final Set<String> BEFORE_STATEMENT = Keywords.words("; : begin atomic then else do loop repeat row");

    private enum State {
        START,
        AFTER_BEGIN,
        HEADER,
        ROUTINE,
        PLAIN
    }

    private enum Block {
        STATEMENT,
        EXPRESSION
    }

    private final List<Block> open = new ArrayList<>();
    private State state = State.START;
    private String previous = "";
    private int brackets;
    private boolean inHandler;

    boolean isPossible() {
        return state != State.PLAIN;
    }

    boolean isOpen() {
        return !open.isEmpty();
    }

    /** Takes the next word, in lower case, or symbol. */
    void see(String token) {
        switch (state) {
            case START ->
                state = switch (token) {
                    case "create", "alter" -> State.HEADER;
                    case "begin" -> State.AFTER_BEGIN;
                    default -> opensVersionComment(token) ? State.START : State.PLAIN;
                };
            case AFTER_BEGIN -> {
                state = token.equals("not") ? State.ROUTINE : State.PLAIN;
                if (state == State.ROUTINE) {
                    open.add(Block.STATEMENT);
                }
            }
            case HEADER ->
                state = ROUTINES.contains(token) ? State.ROUTINE : OTHER_OBJECTS.contains(token) ? State.PLAIN : state;
            case ROUTINE -> follow(token);
            case PLAIN -> {}
        }
        previous = token;
    }

    private static boolean opensVersionComment(String token) {
        return Set.of("/", "*", "!").contains(token)
                || token.chars().skip(token.startsWith("m") ? 1 : 0).allMatch(c -> Characters.isDigit((char) c));
    }

    private void follow(String token) {
        brackets += token.equals("(") ? 1 : token.equals(")") ? -1 : 0;
        if (brackets > 0
                || previous.equals(".")
                || previous.equals("@")
                || (previous.equals("end") && BLOCKS.contains(token))) {
            return;
        }
        inHandler = token.equals("handler") || (inHandler && !previous.equals(";"));
        boolean inExpression = isOpen() && open.getLast() == Block.EXPRESSION;
        boolean startsStatement = !inExpression && BEFORE_STATEMENT.contains(previous);
        if (token.equals("end")) {
            // BEGIN and END are not reserved, so a column may have either name.
            if (isOpen() && (inExpression || startsStatement)) {
                open.removeLast();
            }
        } else if (token.equals("until") && startsStatement && isOpen()) {
            open.set(open.size() - 1, Block.EXPRESSION);
        } else if (startsStatement
                ? token.equals("begin") || BLOCKS.contains(token)
                : token.equals("begin") && (!isOpen() || inHandler)) {
            open.add(Block.STATEMENT);
        } else if (token.equals("case")) {
            open.add(Block.EXPRESSION);
        }
    }
}
