#!/usr/bin/env node
import { loadChunk } from '../local/chunks.ts';

// This is built as both main.js and worker.js, and each runs the chunk of its own name.
loadChunk(import.meta.filename.replace(/js$/, 'cjs'));
