/** Imports a CSV, TSV or JSON file into a table, once all of it is known to fit. */
@NullMarked
package org.shardscope.app.bulk.load;

import org.jspecify.annotations.NullMarked;
