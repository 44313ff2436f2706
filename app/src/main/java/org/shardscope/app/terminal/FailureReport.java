package org.shardscope.app.terminal;

import java.io.IOException;
import java.io.PrintWriter;
import java.lang.System.Logger.Level;
import org.shardscope.app.connections.AppData;
import org.shardscope.app.ui.Words;
import org.shardscope.client.ClusterException;
import org.shardscope.engine.service.EngineException;
import org.shardscope.engine.value.SqlError;
import picocli.CommandLine;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.UnmatchedArgumentException;

/** Tells of a command's failure in a sentence on standard error, and gives the exit code. */
public final class FailureReport {
    /** A command's work, which gives its exit code. */
    public interface Work<E extends Exception> {
        int run() throws IOException, ClusterException, E;
    }

    private FailureReport() {}

    /** Runs the work, and tells of the failures that any command must expect. */
    public static <E extends Exception> int attempt(CommandLine command, Work<E> work) throws E {
        try {
            return work.run();
        } catch (IllegalArgumentException mistake) {
            return wrongArguments(new ParameterException(command, mistake.getMessage(), mistake));
        } catch (IOException | ClusterException | EngineException | SqlError failure) {
            return tell(command, Words.reason(failure));
        }
    }

    public static int wrongArguments(ParameterException mistake) {
        CommandLine command = mistake.getCommandLine();
        PrintWriter err = command.getErr();
        err.println("shardscope: " + Words.reason(mistake));
        UnmatchedArgumentException.printSuggestions(mistake, err);
        err.println("See '" + command.getCommandSpec().qualifiedName() + " --help'.");
        return command.getCommandSpec().exitCodeOnInvalidInput();
    }

    public static int unforeseen(CommandLine command, Throwable failure) {
        System.getLogger(FailureReport.class.getName())
                .log(Level.ERROR, command.getCommandSpec().qualifiedName() + " failed", failure);
        return tell(command, Words.reason(failure) + " The log in " + AppData.logs() + " has the details.");
    }

    public static int tell(CommandLine command, String sentence) {
        command.getErr().println("shardscope: " + sentence);
        return command.getCommandSpec().exitCodeOnExecutionException();
    }
}
