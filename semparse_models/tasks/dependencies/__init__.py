"""The task type `dependencies`: syntactic dependency trees and universal parts of speech."""
