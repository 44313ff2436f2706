/** Statements without their values, named alike whichever server's text they come from. */
@NullMarked
package org.shardscope.app.incidents.statement;

import org.jspecify.annotations.NullMarked;
