package org.shardscope.engine.sql;

/** A part of the syntax tree that can be printed and walked. Trees are immutable and compare by structure. */
public sealed interface Node permits Statement, Expression, TableExpression {}
