package org.shardscope.app.cli;

import java.io.PrintWriter;
import java.lang.System.Logger.Level;
import org.shardscope.app.connections.AppData;
import org.shardscope.app.ui.Words;
import picocli.CommandLine;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.UnmatchedArgumentException;

/** Tells of a command's failure in a sentence on standard error, and gives the exit code. */
final class FailureReport {
    private FailureReport() {}

    static int wrongArguments(ParameterException mistake) {
        CommandLine command = mistake.getCommandLine();
        PrintWriter err = command.getErr();
        err.println("shardscope: " + Words.reason(mistake));
        UnmatchedArgumentException.printSuggestions(mistake, err);
        err.println("See '" + command.getCommandSpec().qualifiedName() + " --help'.");
        return command.getCommandSpec().exitCodeOnInvalidInput();
    }

    static int unforeseen(CommandLine command, Throwable failure) {
        System.getLogger(FailureReport.class.getName())
                .log(Level.ERROR, command.getCommandSpec().qualifiedName() + " failed", failure);
        return tell(command, Words.reason(failure) + " The log in " + AppData.logs() + " has the details.");
    }

    static int tell(CommandLine command, String sentence) {
        command.getErr().println("shardscope: " + sentence);
        return command.getCommandSpec().exitCodeOnExecutionException();
    }
}
