// Package e2e tests the two built programs together, as their users run them. It has no code of its own.
package e2e
