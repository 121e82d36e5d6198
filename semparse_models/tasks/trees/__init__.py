"""The task type `trees`: phrase-structure trees and their tags."""
